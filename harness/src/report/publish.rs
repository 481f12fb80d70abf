//! Turns a report's content into files: charts, table exports, Markdown and HTML.

use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::document::{Block, Illustration, Report, Section};
use super::files::{self, Owned};
use super::paper::{self, Paper};
use super::{html, latex, markdown, terms};
use crate::chart::{Chart, Format, Picture, Size};
use crate::escape::plain;

/// The report for a browser.
pub(crate) const HTML_FILE: &str = "report.html";
const MARKDOWN_FILE: &str = "report.md";
const CHARTS: &str = "charts";
const TABLES: &str = "tables";
const FILE_LIST: &str = ".searchbench";
const CAPTION_LIST: &str = ".searchbench-captions";
/// A figure that is higher, in millimetres, leaves no room for its caption on most pages.
const TALLEST_FIGURE: f64 = 190.0;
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
    pub(crate) paper: Option<Paper>,
    /// Whether the terminal gets every table.
    pub(crate) is_verbose: bool,
}

pub(super) struct Publisher<'a> {
    pub(super) out: &'a Path,
    pub(super) options: &'a Options,
}

/// A chart whose files are written.
struct Drawn {
    illustration: Illustration,
    missing_glyph: Option<char>,
    is_too_tall: bool,
}

impl Publisher<'_> {
    /// Refuses options that do not suit the report. It writes nothing.
    pub(super) fn check(&self, report: &Report) -> Result<()> {
        let tables = report.sections.iter().flat_map(|section| &section.tables);
        let wanted = self.options.paper.as_ref().map(|paper| &paper.columns[..]);
        paper::check_columns(wanted.unwrap_or_default(), tables)
    }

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
            format!("No font here has “{character}”, so PNG and PDF charts show a box for it. Install a font for that script, or use the SVG charts.")
        });

        let tall = drawn.iter().filter(|chart| chart.is_too_tall);
        let tall = tall
            .map(|chart| chart.illustration.name.as_str())
            .collect::<Vec<_>>()
            .join(", ");
        let tall = (!tall.is_empty()).then(|| {
            format!("Some figures are over {TALLEST_FIGURE} mm high, and may not fit on a page: {tall}. Choose fewer `--engines`, or a larger `--width`.")
        });

        let mut illustrations = drawn.into_iter().map(|chart| chart.illustration);
        let mut blocks = vec![Block::Heading(
            1,
            self.options.title.clone().unwrap_or(report.title),
        )];
        blocks.extend(report.opening);
        for section in report.sections {
            let own = illustrations.by_ref().take(section.charts.len()).collect();
            blocks.extend(section.into_blocks(own));
        }
        blocks.extend(report.closing);
        let blocks = terms::explained(blocks);
        files::write(&self.out.join(MARKDOWN_FILE), markdown::render(&blocks))?;
        files::write(&self.out.join(HTML_FILE), html::render(&blocks))?;
        Ok(missing.into_iter().chain(tall).collect())
    }

    /// Where the files for a paper are, if they were asked for.
    pub(super) fn pointer_to_paper(&self) -> Option<Block> {
        let width = self.options.paper.as_ref()?.width.millimetres();
        let figures =
            (!self.options.formats.is_empty()).then_some(("Figures and captions", CHARTS));
        let line = |(what, folder)| {
            format!(
                "{what}, {width:.0} mm wide: {}",
                self.out.join(folder).display()
            )
        };
        let folders = figures.into_iter().chain([("Tables", TABLES)]);
        Some(Block::List(folders.map(line).collect()))
    }

    fn export_tables(&self, sections: &[Section], stems: &[String]) -> Result<()> {
        let folder = self.out.join(TABLES);
        let mut names = Vec::new();
        for (section, stem) in sections.iter().zip(stems) {
            for table in &section.tables {
                let name = format!("{stem}-{}", table.kind);
                let (markdown, latex) = match self.options.paper.as_ref().map(|it| it.table(table))
                {
                    Some((narrow, latex)) => (markdown::table(&narrow), latex),
                    None => (markdown::table(table), latex::table(table)),
                };
                files::write(&folder.join(format!("{name}.md")), markdown)?;
                files::write(&folder.join(format!("{name}.tex")), latex)?;
                names.push(name);
            }
        }
        Owned {
            folder: &folder,
            extensions: &["md", "tex"],
            list: FILE_LIST,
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
                .map(move |chart| (format!("{stem}-{}", chart.kind), (section, chart)))
        });
        let (names, charts): (Vec<String>, Vec<(&Section, &Chart)>) = named.unzip();
        let extensions = &Format::ALL.map(Format::extension);
        let folder = &self.out.join(CHARTS);
        Owned {
            folder,
            extensions,
            list: FILE_LIST,
        }
        .keep_only(&names)?;
        let captions = Owned {
            folder,
            extensions: &["tex", "txt"],
            list: CAPTION_LIST,
        };
        if self.options.paper.is_some() {
            captions.keep_only(&names)?;
        } else if folder.join(CAPTION_LIST).exists() {
            captions.keep_only(&[])?;
        }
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
                .map(|(name, (section, chart))| self.draw(name, section, chart))
                .collect()
        })
    }

    fn draw(&self, name: &str, section: &Section, chart: &Chart) -> Result<Drawn> {
        let Options {
            formats,
            title,
            size,
            paper,
            ..
        } = self.options;
        let titled = title.as_ref().map(|title| chart.titled(title));
        let titled = titled.as_ref().unwrap_or(chart);
        let (picture, height) = match paper {
            Some(paper) => Picture::for_paper(chart, paper.width),
            None => (Picture::new(titled, *size), 0.0),
        };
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
        if let Some((paper, file)) = paper.as_ref().zip(paths.last()) {
            let caption = [Some(titled.caption()), section.caveat.clone()];
            let caption = plain(&caption.into_iter().flatten().collect::<Vec<_>>().join(" "));
            let path = |extension| self.out.join(format!("{CHARTS}/{name}.{extension}"));
            files::write(&path("tex"), paper.figure(name, file, &caption))?;
            files::write(&path("txt"), caption + "\n")?;
        }
        let has_own_fonts = formats.iter().any(|&format| format != Format::Svg);
        Ok(Drawn {
            missing_glyph: has_own_fonts.then(|| picture.missing_glyph()).flatten(),
            is_too_tall: height > TALLEST_FIGURE,
            illustration: Illustration {
                description: chart.description(),
                name: name.to_owned(),
                saved: picture
                    .saved()
                    .with_context(|| format!("cannot draw {name}"))?,
                file: paths.swap_remove(0),
                svg: chart.svg(Chart::WIDE),
                narrow_svg: chart.svg(Chart::NARROW),
            },
        })
    }
}
