//! Turns a report's content into files: charts, table exports, Markdown and HTML.

use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::document::{Block, Illustration, Report, Section};
use super::files::{self, Owned};
use super::{html, latex, markdown};
use crate::chart::{Chart, Format, Picture, Size};

/// The report for a browser.
pub(crate) const HTML_FILE: &str = "report.html";
const MARKDOWN_FILE: &str = "report.md";
const CHARTS: &str = "charts";
const TABLES: &str = "tables";
/// More threads would only add pictures in memory.
const MOST_THREADS: usize = 8;

/// How a report looks.
#[derive(Clone, Debug)]
pub(crate) struct Options {
    /// Without any, no chart is drawn.
    pub(crate) formats: Vec<Format>,
    /// Heads the report and every chart.
    pub(crate) title: Option<String>,
    pub(crate) size: Option<Size>,
}

pub(super) struct Publisher<'a> {
    pub(super) out: &'a Path,
    pub(super) options: &'a Options,
}

/// A chart whose files are written.
struct Drawn {
    illustration: Illustration,
    missing_glyph: Option<char>,
}

impl Publisher<'_> {
    /// Writes every file, and returns warnings about them.
    pub(super) fn publish(&self, mut report: Report) -> Result<Vec<String>> {
        let stems = files::stems(report.sections.iter().map(|section| section.name.as_str()));
        self.export_tables(&report.sections, &stems)?;
        if self.options.formats.is_empty() {
            report
                .sections
                .iter_mut()
                .for_each(|section| section.charts.clear());
        }
        let drawn = self.draw_charts(&report.sections, &stems)?;
        let missing = drawn.iter().find_map(|chart| chart.missing_glyph).map(|character| {
            format!("No font here has `{character}`, so PNG and PDF charts show a box for it. Install a font for that script, or use the SVG charts.")
        });

        let mut illustrations = drawn
            .into_iter()
            .map(|chart| Block::Chart(chart.illustration));
        let mut blocks = vec![Block::Heading(
            1,
            self.options.title.clone().unwrap_or(report.title),
        )];
        blocks.extend(report.opening);
        for section in report.sections {
            blocks.push(Block::Heading(2, section.name));
            blocks.extend(illustrations.by_ref().take(section.charts.len()));
            blocks.extend(section.tables.into_iter().map(Block::Table));
        }
        blocks.extend(report.closing);
        files::write(&self.out.join(MARKDOWN_FILE), markdown::render(&blocks))?;
        files::write(&self.out.join(HTML_FILE), html::render(&blocks))?;
        Ok(missing.into_iter().collect())
    }

    fn export_tables(&self, sections: &[Section], stems: &[String]) -> Result<()> {
        let folder = self.out.join(TABLES);
        let mut names = Vec::new();
        for (section, stem) in sections.iter().zip(stems) {
            for table in &section.tables {
                let name = format!("{stem}-{}", table.kind);
                files::write(&folder.join(format!("{name}.md")), markdown::table(table))?;
                files::write(&folder.join(format!("{name}.tex")), latex::table(table))?;
                names.push(name);
            }
        }
        Owned {
            folder: &folder,
            extensions: &["md", "tex"],
        }
        .keep_only(&names)
    }

    fn draw_charts(&self, sections: &[Section], stems: &[String]) -> Result<Vec<Drawn>> {
        if self.options.formats.is_empty() {
            return Ok(Vec::new());
        }
        let named = sections.iter().zip(stems).flat_map(|(section, stem)| {
            section
                .charts
                .iter()
                .map(move |chart| (format!("{stem}-{}", chart.kind), chart))
        });
        let (names, charts): (Vec<String>, Vec<&Chart>) = named.unzip();
        let extensions = &Format::ALL.map(Format::extension);
        Owned {
            folder: &self.out.join(CHARTS),
            extensions,
        }
        .keep_only(&names)?;
        let threads = std::thread::available_parallelism()
            .map_or(1, usize::from)
            .min(MOST_THREADS);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()?;
        pool.install(|| {
            names
                .par_iter()
                .zip(charts)
                .with_max_len(1)
                .map(|(name, chart)| self.draw(name, chart))
                .collect()
        })
    }

    fn draw(&self, name: &str, chart: &Chart) -> Result<Drawn> {
        let Options {
            formats,
            title,
            size,
        } = self.options;
        let titled = title.as_ref().map(|title| chart.titled(title));
        let picture = Picture::new(titled.as_ref().unwrap_or(chart), *size);
        let mut paths = Vec::new();
        for format in Format::ALL
            .into_iter()
            .filter(|format| formats.contains(format))
        {
            let path = format!("{CHARTS}/{name}.{}", format.extension());
            let content = picture
                .file(format)
                .with_context(|| format!("cannot draw {path}"))?;
            files::write(&self.out.join(&path), content)?;
            paths.push(path);
        }
        let has_own_fonts = formats.iter().any(|&format| format != Format::Svg);
        Ok(Drawn {
            missing_glyph: has_own_fonts.then(|| picture.missing_glyph()).flatten(),
            illustration: Illustration {
                description: chart.description(),
                file: paths.swap_remove(0),
                svg: chart.svg(Chart::WIDE),
                narrow_svg: chart.svg(Chart::NARROW),
            },
        })
    }
}
