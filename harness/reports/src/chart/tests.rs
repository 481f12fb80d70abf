use resvg::usvg::{Node, Rect};
use searchbench_results::record::{BenchmarkInfo, EngineInfo, RunInfo, Sample, Status, Timing};
use searchbench_results::summary::Summary;
use searchbench_results::summary::fixture::{changed, failed, steady, summary, timed};

use super::draw::Body;
use super::*;

fn charts(summary: &Summary) -> Vec<Chart> {
    of_benchmark(
        summary,
        &summary.benchmarks[0],
        &[],
        &Palette::new([summary]),
    )
}

fn chart(summary: &Summary, kind: &str) -> Chart {
    charts(summary)
        .into_iter()
        .find(|chart| chart.kind == kind)
        .expect(kind)
}

/// Fifteen engines from nanoseconds to minutes, with odd names and every kind of failure.
fn awkward() -> Summary {
    let mut names = vec![
        "<naïve & \"Поиск\">".to_owned(),
        "very-long-name:with=parameters,".repeat(9),
    ];
    names.extend((2..15).map(|number| format!("engine-{number}")));
    let mut cases = Vec::new();
    for (name, place) in names.iter().zip(0..) {
        for size in 1..=3 {
            let (instance, seconds) = (size.to_string(), 2e-9 * f64::from(size) * 6f64.powi(place));
            cases.push(match (place, size) {
                (3, 3) => failed(&instance, name, Status::Timeout),
                (4, 2) => failed(&instance, name, Status::Wrong),
                (5, _) => failed(&instance, name, Status::Skipped),
                _ => timed(
                    &instance,
                    name,
                    1,
                    &[seconds, 1.1 * seconds, 1.05 * seconds],
                ),
            });
            if place == 6 {
                cases
                    .extend([2, 64].map(|threads| steady(&instance, name, threads, seconds / 1.9)));
            }
        }
    }
    summary(&cases)
}

/// Holds the layout against the boxes of the renderer, which shapes the text itself.
fn assert_no_text_collides(chart: &Chart, size: &str) {
    let picture = Picture::new(chart, Some(size.parse().unwrap()));
    let tree = picture.tree().unwrap();
    assert_eq!(
        format!("{}x{}", tree.size().width(), tree.size().height()),
        size
    );
    assert_no_text_collides_in(&picture, chart.kind);
}

fn assert_no_text_collides_in(picture: &Picture, kind: &str) {
    let tree = picture.tree().unwrap();
    let (mut nodes, mut texts) = (
        Vec::from_iter(tree.root().children()),
        Vec::<(Rect, &str)>::new(),
    );
    while let Some(node) = nodes.pop() {
        match node {
            Node::Group(group) => nodes.extend(group.children()),
            Node::Text(text) => texts.push((text.abs_bounding_box(), text.chunks()[0].text())),
            _ => {}
        }
    }
    assert!(texts.len() > 5, "{kind}");
    let page = tree.size();
    for (index, (area, text)) in texts.iter().enumerate() {
        assert!(
            area.left() >= 0.0
                && area.top() >= 0.0
                && area.right() <= page.width()
                && area.bottom() <= page.height(),
            "{kind}: `{text}` is cut"
        );
        for (other_area, other) in &texts[..index] {
            let overlap = area
                .intersect(other_area)
                .map_or(0.0, |both| both.width().min(both.height()));
            assert!(overlap < 0.5, "{kind}: `{text}` overlaps `{other}`");
        }
    }
}

#[test]
fn no_label_overlaps_or_is_cut_on_awkward_data() {
    let summary = awkward();
    for (kind, size) in [
        ("ladder", "500x900"),
        ("time", "400x200"),
        ("speedup", "900x600"),
    ] {
        assert_no_text_collides(&chart(&summary, kind), size);
    }
}

#[test]
fn failures_are_marked_and_names_stay_text() {
    let summary = awkward();
    for kind in ["ladder", "time", "nodes", "nodes-per-second"] {
        let svg = chart(&summary, kind).svg(Chart::WIDE);
        for words in [
            "timed out",
            "wrong answer",
            "skipped",
            "&lt;naïve &amp; &quot;Поиск&quot;&gt;",
        ] {
            assert!(svg.contains(words), "{kind} lacks {words}");
        }
    }
}

#[test]
fn a_single_point_equal_values_and_no_values_are_drawn() {
    let single = summary(&[timed("8", "a", 1, &[0.5])]);
    assert!(chart(&single, "time").svg(Chart::WIDE).contains("500 ms"));
    let equal = summary(&[steady("8", "a", 1, 0.5), steady("9", "a", 1, 0.5)]);
    assert!(chart(&equal, "time").svg(Chart::WIDE).contains("500 ms"));
    let none = summary(&[
        failed("8", "a", Status::Timeout),
        failed("9", "a", Status::Timeout),
    ]);
    assert!(
        chart(&none, "time")
            .svg(Chart::NARROW)
            .contains("timed out")
    );
}

#[test]
fn fifteen_engines_have_fifteen_styles() {
    let summary = awkward();
    let palette = Palette::new([&summary]);
    let styles: Vec<_> = summary.fields[0]
        .iter()
        .map(|engine| palette.style(engine))
        .collect();
    assert_eq!(styles.len(), 15);
    assert!((1..15).all(|index| !styles[..index].contains(&styles[index])));
}

#[test]
fn different_kinds_of_node_do_not_share_an_axis() {
    let engine = |name: &str, node: &str| EngineInfo {
        name: name.into(),
        node: node.into(),
        ..EngineInfo::default()
    };
    let mut run = RunInfo::default();
    let engines = vec![
        engine("a", "queens"),
        engine("b", "batches"),
        engine("c", "queens"),
    ];
    run.suite.benchmarks.push(BenchmarkInfo {
        name: "b".into(),
        engines,
        ..BenchmarkInfo::default()
    });
    let cases =
        ["a", "b", "c"].map(|name| [steady("8", name, 1, 1.0), steady("9", name, 1, 2.0)].concat());
    let Body::Plots(plots) = chart(&Summary::of(&run, &cases.concat()), "nodes").body else {
        panic!("two sizes give a plot");
    };
    assert!(plots.iter().map(|plot| plot.series.len()).eq([2, 1]));
}

#[test]
fn whole_process_timing_is_said_in_every_chart() {
    let outside = |sample: &mut Sample| sample.timing = Some(Timing::Process);
    let summary = summary(&[
        steady("8", "a", 1, 1.0),
        changed(steady("8", "b", 1, 2.0), outside),
    ]);
    for chart in charts(&summary) {
        assert!(
            chart.svg(Chart::WIDE).contains("whole process"),
            "{}",
            chart.kind
        );
    }
}

#[test]
fn a_thousand_instances_give_charts_of_bounded_size() {
    let case = |size: u32, engine| timed(&size.to_string(), engine, 1, &[f64::from(size); 2]);
    let cases: Vec<_> = (1..=1000)
        .flat_map(|size| [case(size, "a"), case(size, "b")])
        .collect();
    let charts = charts(&summary(&cases));
    assert!((4..=12).contains(&charts.len()));
    assert!(
        charts
            .iter()
            .all(|chart| chart.svg(Chart::WIDE).len() < 100_000)
    );
}

#[test]
fn png_and_pdf_have_their_text_without_any_installed_font() {
    let picture = Picture::new(
        &chart(&summary(&[steady("8", "a", 1, 1.0)]), "time"),
        "300x200".parse().ok(),
    );
    let pixels = resvg::tiny_skia::Pixmap::decode_png(&picture.file(Format::Png).unwrap()).unwrap();
    assert_eq!((pixels.width(), pixels.height()), (300, 200));
    let title_rows = &pixels.pixels()[..300 * 28];
    assert!(title_rows.iter().filter(|pixel| pixel.red() < 128).count() > 30);
    let pdf = picture.file(Format::Pdf).unwrap();
    assert!(pdf.starts_with(b"%PDF") && String::from_utf8_lossy(&pdf).contains("DejaVuSans"));
}

#[test]
fn a_serial_fraction_needs_three_thread_counts_and_no_panel_repeats() {
    let on = |threads: usize| steady("8", "a", threads, 1.1 / threads as f64);
    let text = |summary: &Summary, kind| chart(summary, kind).svg(Chart::WIDE);
    let (two, three) = (summary(&[on(1), on(2)]), summary(&[on(1), on(2), on(4)]));
    assert!(!text(&two, "efficiency").contains("Karp"));
    assert!(text(&three, "efficiency").contains("Karp"));
    let with_rival = summary(&[on(1), on(2), steady("8", "b", 1, 0.9)]);
    assert!(!text(&two, "speedup").contains("best serial"));
    assert!(text(&with_rival, "speedup").contains("best serial"));
}

/// Four threads take half the time of one. They spin for 0.5 s in all, and search a fifth more nodes.
#[test]
fn the_losses_name_their_largest_cause() {
    let parallel = changed(steady("8", "a", 4, 0.5), |sample| {
        (sample.cpu_seconds, sample.idle_seconds) = (Some(2.0), Some(0.5));
        sample.nodes = Some(1200);
    });
    let summary = summary(&[steady("8", "a", 1, 1.0), parallel]);
    let losses = chart(&summary, "losses");
    assert!(losses.svg(Chart::WIDE).contains("25% idle time"));
    assert_no_text_collides(&losses, "500x400");
    assert!(losses.svg_for_paper(Width::COLUMN).0.contains("\n100%\n"));
    let finding = searchbench_results::wording::findings(&summary.benchmarks[0])
        .0
        .join(" ");
    assert!(
        finding.contains("largest loss is idle time, at 25%"),
        "{finding}"
    );
    assert_eq!(finding.matches("2.00×").count(), 1, "{finding}");
}

#[test]
fn panels_of_one_unit_share_a_scale() {
    let engine = |name: &str| EngineInfo {
        name: name.into(),
        node: name.into(),
        ..EngineInfo::default()
    };
    let mut run = RunInfo::default();
    run.suite.benchmarks.push(BenchmarkInfo {
        name: "b".into(),
        engines: vec![engine("a"), engine("c")],
        ..BenchmarkInfo::default()
    });
    let case = |name, nodes| changed(steady("8", name, 1, 1.0), |it| it.nodes = Some(nodes));
    let summary = Summary::of(&run, &[case("a", 1000), case("c", 100)].concat());
    let svg = chart(&summary, "nodes").svg(Chart::WIDE);
    assert_eq!(
        svg.matches("\n800\n").count(),
        2,
        "both axes reach that far"
    );
}

#[test]
fn a_benchmark_leads_with_the_charts_that_answer_its_question() {
    let leading = |summary: &Summary| {
        let mut charts = charts(summary);
        let count = lead_with_answers(&summary.benchmarks[0], &mut charts);
        charts.truncate(count);
        charts
    };
    let scaling = summary(&[steady("8", "a", 1, 1.0), steady("8", "a", 2, 0.6)]);
    assert_eq!(leading(&scaling)[0].kind, "speedup");

    let mut run = RunInfo::default();
    run.suite.benchmarks.push(BenchmarkInfo {
        name: "b".into(),
        relative_to: "a".into(),
        ..BenchmarkInfo::default()
    });
    let variants = [
        ("a", 1.0),
        ("a:x=off", 1.1),
        ("a:y=off", 0.5),
        ("a:z=off", 3.0),
    ];
    let samples = variants.map(|(name, seconds)| steady("8", name, 1, seconds));
    let svg = leading(&Summary::of(&run, &samples.concat()))[0].svg(Chart::WIDE);
    assert!(
        ["a:z=off", "a:y=off", "a:x=off"]
            .map(|name| svg.find(name).unwrap())
            .is_sorted()
    );
}

#[test]
fn a_figure_for_a_paper_has_its_width_and_no_small_or_colliding_text() {
    let summary = awkward();
    for kind in ["ladder", "speedup"] {
        let (picture, _) = Picture::for_paper(&chart(&summary, kind), Width::COLUMN);
        assert_no_text_collides_in(&picture, kind);
        let millimetres = picture.tree().unwrap().size().width() / 96.0 * 25.4;
        assert!((millimetres - 84.0).abs() < 0.01);
        let numbers = |before: &'static str| {
            let texts = picture.svg.split(before).skip(1);
            texts.map(|rest| {
                rest.split(['"', ' '])
                    .next()
                    .unwrap()
                    .parse::<f64>()
                    .unwrap()
            })
        };
        let units = numbers("viewBox=\"0 0 ").next().unwrap();
        let smallest = numbers("font-size=\"").reduce(f64::min).unwrap();
        assert!(smallest / units * Width::COLUMN.points() >= 7.0);
    }
}

#[test]
fn the_threads_of_several_ranks_are_not_said_to_share_one_machine() {
    let says_crowded = |ranks: usize| {
        let plain = EngineInfo {
            name: "e".into(),
            exact: true,
            parallel: true,
            ..EngineInfo::default()
        };
        let spread = plain.on_ranks(ranks);
        let samples = [steady("8", "e", 1, 1.0), steady("8", &spread.name, 4, 0.3)];
        let mut run = RunInfo::default();
        run.machine.usable_cpus = 2;
        let mut engines = vec![plain, spread];
        engines.dedup();
        run.suite.benchmarks.push(BenchmarkInfo {
            name: "b".into(),
            engines,
            ..BenchmarkInfo::default()
        });
        let charts = charts(&Summary::of(&run, &samples.concat()));
        let texts = String::from_iter(charts.iter().map(|it| it.svg(Chart::WIDE)));
        ["on 2 CPUs", "more threads than CPUs"].map(|words| texts.contains(words))
    };
    assert_eq!([says_crowded(1), says_crowded(2)], [[true; 2], [false; 2]]);
}
