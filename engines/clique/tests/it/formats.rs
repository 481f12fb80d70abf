//! Edge lists, Matrix Market, METIS and PACE, plain and gzipped.

use std::collections::BTreeSet;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use searchbench_clique::{Clique, Graph, Members, Storage};
use searchbench_kit::Problem;
use serde_json::{Value, json};

use super::{random, read_as};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn read(text: impl AsRef<[u8]>) -> Result<(Graph, Vec<String>), String> {
    read_as(json!("g.txt"), text)
}

/// Each edge as the two names that a witness would give it.
fn named_edges(graph: &Graph) -> BTreeSet<BTreeSet<String>> {
    let names = |(u, v)| Clique::present(graph, &Members::new([u, v])).unwrap();
    let text = |name: &Value| name.as_str().map_or(name.to_string(), str::to_owned);
    let pair = |names: Value| {
        names["clique"]
            .as_array()
            .unwrap()
            .iter()
            .map(text)
            .collect()
    };
    graph.edges().map(names).map(pair).collect()
}

type Name = fn(usize) -> String;

/// A graph in each spelling: the file, the name of each vertex, and whether it has weights.
fn spellings(graph: &Graph, random: &mut ChaCha8Rng) -> Vec<(String, Name, bool)> {
    let mut edges = Vec::from_iter(graph.edges());
    edges.shuffle(random);
    let (n, m) = (graph.vertices(), edges.len());
    let [from_0, from_1, gaps, long, words, people]: [Name; 6] = [
        |v| v.to_string(),
        |v| (v + 1).to_string(),
        |v| (v * v * 7 % 1_000_003 + 2_000_000 * (v % 50) + v).to_string(),
        |v| (v as u64 * 1_000_000_007_003).to_string(),
        |v| {
            ["e", "p", "c", "n"]
                .get(v)
                .map_or(format!("w{v}x"), |it| it.to_string())
        },
        |v| format!("Zoë of the long name, the {v}th"),
    ];
    let list = |header: &str, line: &str, name: Name, has_weights| {
        let line = |&(u, v): &(usize, usize)| line.replace('U', &name(u)).replace('V', &name(v));
        (
            header.to_owned() + &String::from_iter(edges.iter().map(line)),
            name,
            has_weights,
        )
    };
    let metis = |code: &str, start: &str, weight: &str| {
        let mut rows = vec![start.to_owned(); n];
        for (u, v) in edges.iter().flat_map(|&(u, v)| [(u, v), (v, u)]) {
            rows[u] += &format!("{}{weight} ", v + 1);
        }
        (
            format!("% mesh\n{n} {m}{code}\n{}\n", rows.join("\n")),
            from_1,
            !code.is_empty(),
        )
    };
    let banner =
        |field| format!("%%MatrixMarket matrix coordinate {field} symmetric\n%\n{n} {n} {m}\n");
    vec![
        list("", "U V\n", from_0, false),
        list(
            "# Nodes and edges\n# FromNodeId\tToNodeId\n",
            "U\tV\r\nV\tU\r\n",
            gaps,
            false,
        ),
        list("% konect\n", "U V 1 1234567890\n", long, true),
        list(&format!("{n} {m}\n"), "U V\n", from_0, false),
        list(&format!("{n}\n{m}\n"), "U  V 0.5\n", from_1, true),
        list("My graph\n\nnode;other\n", "U.0;V.0\n", from_1, false),
        list("", "(U, V),\n", from_1, false),
        list("", "U,V\n", words, false),
        list("", "U V {'weight': 2, 'kind': 'x'}\n", words, true),
        list("Weight,Target,Source\n", "3,\"U\",\"V\"\n", people, true),
        list(
            "\"\",\"from\",\"to\"\n",
            "\"7\",\"U\",\"V\"\n",
            words,
            false,
        ),
        list("", "  U   V {}\n", long, false),
        list("", "U\tV\t{}\n", from_0, false),
        list("kind,source,target\n", "c,U,V\n", from_1, true),
        list("source,target\n", "U,V\n", |v| format!("#tag{v}"), false),
        list(",0,1\n", "7,U,V\n", from_1, false),
        list(&banner("pattern"), "U V\n", from_1, false),
        list(&banner("real"), "U V -1.5e3\n", from_1, true),
        list(&format!("c PACE\np tw {n} {m}\n"), "U V\n", from_1, false),
        list(&format!("p edge {n} {m}\n"), "e U V\n", from_1, false),
        metis("", "", ""),
        metis(" 11 2", "5 6 ", " 9"),
    ]
}

#[test]
fn a_random_graph_reads_back_from_each_spelling() {
    for seed in 0..16 {
        let source = &mut ChaCha8Rng::seed_from_u64(seed);
        let graph = match seed {
            0 => Graph::from_edges(
                5000,
                (0..6000).map(|v| (v % 5000, source.random_range(0..5000))),
            )
            .unwrap(),
            _ => random(
                source.random_range(12..40),
                source.random_range(0.3..0.9),
                seed,
            ),
        };
        for (text, name, has_weights) in spellings(&graph, source) {
            let expected = graph
                .edges()
                .map(|(u, v)| BTreeSet::from([name(u), name(v)]));
            let start: String = text.chars().take(600).collect();
            let (read_back, remarks) =
                read(&text).unwrap_or_else(|error| panic!("{error}\n{start}"));
            // Spelling a witness looks at all names that are words, which takes too long for so many edges.
            match seed > 0 || name(1).len() < 10 {
                true => assert!(named_edges(&read_back) == expected.collect(), "{start}"),
                false => assert_eq!(read_back.edges().count(), expected.count(), "{start}"),
            }
            let weights = Vec::from_iter(has_weights.then_some("g.txt: its weights are ignored"));
            assert_eq!(remarks, weights, "{start}");
            assert_eq!(read(gzip(text.as_bytes())).unwrap().0, read_back);
            assert_eq!(
                serde_json::from_value::<Graph>(json!(read_back)).unwrap(),
                read_back
            );
        }
    }
}

#[test]
fn cut_and_garbled_files_end_with_one_line_errors() {
    let source = &mut ChaCha8Rng::seed_from_u64(1);
    let files = spellings(&random(9, 0.5, 1), source);
    for round in 0..4000 {
        let mut file = files.choose(source).unwrap().0.clone().into_bytes();
        if round % 50 == 0 {
            file = gzip(&file);
        }
        for _ in 0..source.random_range(0..4) {
            let place = source.random_range(0..file.len());
            file[place] = *b"019 \n\r\t,;\"#%(){-.ep\xC3\xFF\0".choose(source).unwrap();
        }
        file.truncate(source.random_range(0..2 * file.len()));
        if let Err(error) = read(&file) {
            assert!(error.contains("g.txt") && !error.contains('\n'), "{error}");
        }
    }
}

#[test]
fn a_file_with_counts_is_refused_if_it_has_lost_lines() {
    let graph = random(30, 0.5, 1);
    for (text, ..) in spellings(&graph, &mut ChaCha8Rng::seed_from_u64(1)) {
        let lines = Vec::from_iter(text.split_inclusive('\n'));
        if lines[..3]
            .iter()
            .any(|line| line.contains(&graph.edges().count().to_string()) && line.len() < 18)
        {
            let error = read(lines[..lines.len() * 3 / 4].concat()).unwrap_err();
            assert!(error.contains("cut off"), "{error}");
        }
    }
}

#[test]
fn where_two_readings_are_possible_the_name_or_the_key_chooses() {
    // As METIS this is a cycle, and as edges under their counts it is two pairs.
    let text = "4 4\n2 4\n1 3\n2 4\n1 3\n";
    assert!(read(text).unwrap_err().contains("METIS or an edge list"));
    for (entry, edges) in [
        (json!("g.graph.gz"), 4),
        (json!("g.edges"), 2),
        (json!({ "file": "g.edges", "format": "metis" }), 4),
        (json!({ "file": "g.txt", "format": "edges" }), 2),
    ] {
        assert_eq!(read_as(entry, text).unwrap().0.edges().count(), edges);
    }
    assert!(
        read("3 2\n1 2\n1 3\n")
            .unwrap_err()
            .contains("counts of vertices and edges, or an edge")
    );
}

#[test]
fn what_is_not_read_is_named() {
    for (text, cause) in [
        (&b">>graph6<<DQc"[..], "graph6"),
        (b"DQc\n", "graph6"),
        (b"3\n2 1 2\n1 0\n1 0\n", "LAD"),
        (b"graph\n[\n node [ id 1 ]\n]", "GML"),
        (b"0 1 1\n1 0 0\n1 0 0\n", "adjacency matrix"),
        (b"0 1 2 3\n1 2\n2\n3\n", "adjacency lists"),
        (b"1 2\n2 3\n3", "line 3: the edge `3` lacks a vertex"),
        (b"Ann Lee Bo Chan\nBo Chan Cy Ito\n", "is no edge"),
        (
            b"%%MatrixMarket matrix coordinate real general\n2 3 0\n",
            "is square",
        ),
        (
            b"%%MatrixMarket matrix array real general\n1 1\n0\n",
            "`array`",
        ),
        (
            b"%%MatrixMarket\n50000001 50000001 1\n",
            "the limit is 50000000",
        ),
        (b"60000000 3\n2 3 4\n1\n1\n1\n", "the limit is 50000000"),
        (b"# nothing\n", "there is no"),
        (&gzip(b"1 2\n2 3\n")[..15], "gzip is cut off"),
        (
            &gzip(&vec![b'\n'; 1 << 20]).repeat(100),
            "unpacks past the limit",
        ),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn the_complement_keeps_the_names_and_the_vertices_without_edges() {
    let entry = json!({ "file": "g.txt", "complement": true });
    let pairs = |text: &str| json!(named_edges(&read_as(entry.clone(), text).unwrap().0));
    assert_eq!(pairs("a b\nb c\n"), json!([["a", "c"]]));
    assert_eq!(pairs("3\n0 1\n"), json!([["0", "2"], ["1", "2"]]));
}

#[test]
fn a_name_in_two_spellings_gets_a_remark() {
    for (other, remark) in [
        ("Zo\u{eb}", "look like one name"),
        ("zo\u{eb}.", "look like one name"),
        ("\u{ff5a}o\u{eb}", "look like one name"),
        ("zoe\u{308}", "accents in different ways"),
        ("zoe", ""),
    ] {
        let text = format!("source,target\nann,zo\u{eb}\nann,{other}\n");
        let (graph, remarks) = read_as(json!({ "file": "g.csv" }), text).unwrap();
        assert_eq!(
            (graph.vertices(), remarks.is_empty()),
            (3, remark.is_empty())
        );
        assert!(remarks.concat().contains(remark), "{remarks:?}");
    }
}

#[test]
fn names_with_signs_and_a_weight_are_read_whole() {
    let text = "source,target,weight\na-b,c.d@e/f,1.5\nc.d@e/f,7,2\n7.0,a-b,3\n";
    let (graph, remarks) = read_as(json!({ "file": "g.csv" }), text).unwrap();
    assert_eq!((graph.vertices(), graph.edges().count()), (3, 3));
    assert!(remarks.concat().contains("weights"), "{remarks:?}");
}

#[test]
fn an_edge_between_hashtags_is_not_lost_in_silence() {
    let (graph, remarks) = read("source,target\n#a,#b\nx,y\ny,#a\n").unwrap();
    assert_eq!((graph.edges().count(), remarks.len()), (3, 0));
    let (graph, remarks) = read("#a,#b\nx,y\ny,#a\n").unwrap();
    assert_eq!(graph.edges().count(), 2);
    assert!(
        remarks[0].contains("line 1 is read as a comment"),
        "{remarks:?}"
    );
}

#[test]
fn the_largest_numbers_are_names_like_any_others() {
    let (most, less) = (u64::MAX, u64::MAX - 1);
    for text in [
        format!("{most} {less}\n{less} 7\n7 {most}\n"),
        format!("7 7 {most}\n7 {less} 1\n{less} {most} 1\n7 {most} 1\n"),
    ] {
        let (graph, _) = read(text).unwrap();
        let names = Clique::present(&graph, &Members::new(0..3)).unwrap();
        assert_eq!(graph.edges().count(), 3);
        assert_eq!(names, json!({ "clique": [7, less, most] }));
    }
}

#[test]
fn the_rows_of_a_large_graph_have_each_edge_at_both_its_ends() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    for (n, skew) in [(4097, 1), (8192, 4), (20_001, 12)] {
        let mut vertex = || (random.random::<f64>().powi(skew) * n as f64) as usize;
        let edges = Vec::from_iter((0..20_000).map(|_| (vertex(), n - 1 - vertex())));
        let graph = Graph::from_edges(n, edges.iter().copied()).unwrap();
        let Storage::Sparse(sparse) = graph.storage() else {
            panic!("{graph:?} has a matrix");
        };
        let both_ways = edges.iter().flat_map(|&(u, v)| [(u, v), (v, u)]);
        let expected = BTreeSet::from_iter(both_ways.filter(|(u, v)| u != v));
        let row = |u| sparse.neighbours(u).iter().map(move |&v| (u, v as usize));
        assert!((0..n).flat_map(row).eq(expected), "{graph:?}");
    }
}
