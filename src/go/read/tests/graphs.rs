use super::GraphFormat::{Adjacency, Dimacs, Edges, Graph6, Pairs, Sized};
use super::*;

fn one(text: &str, format: Option<GraphFormat>) -> Result<Graph, ReadError> {
    graph::read(text, format).map(|mut graphs| graphs.remove(0))
}

fn graph6(points: u32, edges: &[(u32, u32)]) -> String {
    let size = if points < 63 { vec![points] } else { vec![63, 0, points / 64, points % 64] };
    let bits =
        Vec::from_iter((1..points).flat_map(|b| (0..b).map(move |a| edges.contains(&(a, b)))));
    let six = |bits: &[bool]| (0..).zip(bits).map(|(at, &bit)| u32::from(bit) << (5 - at)).sum();
    size.into_iter().chain(bits.chunks(6).map(six)).map(|it| char::from(63 + it as u8)).collect()
}

/// A graph in each form, with its format, and whether the text proves that.
fn forms(n: u32, edges: &[(u32, u32)]) -> Vec<(String, GraphFormat, bool)> {
    let each = |form: &str, first: u32, gap: &str| {
        let edge = |&(a, b): &(u32, u32)| {
            form.replace('A', &(a + first).to_string()).replace('B', &(b + first).to_string())
        };
        Vec::from_iter(edges.iter().map(edge)).join(gap)
    };
    let lists = |start: &str, gap: &str, end: &str| {
        let list = |point| {
            let neighbours = edges.iter().filter(|it| it.0 == point).map(|it| it.1.to_string());
            format!("{point}{start}{}{end}", Vec::from_iter(neighbours).join(gap))
        };
        Vec::from_iter((0..n).map(list)).join("\n")
    };
    let m = edges.len();
    vec![
        (format!("% a graph\n{}", each("pA# pB# # an edge", 0, "\n")), Edges, true),
        (each("\"town A\";\"town B\";;", 0, "\n"), Edges, true),
        (each("(0, A) (0,B) {'colour': '#f00'}", 0, "\n"), Edges, true),
        (each("B\tA\t0,5", 1, "\n"), Edges, false),
        (format!("tail,head,cost\n{}", each("A,B,2", 1, "\n")), Edges, false),
        (format!("{n} {m}\n{}", each("A B", 0, "\n")), Sized, false),
        (format!("{n},{m},\n{}", each("B,A,7", 1, "\n")), Sized, false),
        (lists(": ", ", ", ""), Adjacency, true),
        (lists(": [", ", ", "]"), Adjacency, true),
        (lists(" [", ",", "]"), Adjacency, false),
        (lists(",\"[", ", ", "]\""), Adjacency, false),
        (lists(":", " ", ""), Adjacency, false),
        (lists(" ", " ", ""), Adjacency, false),
        (format!("[{}]", each("[A,B]", 0, ",")), Pairs, true),
        (format!("edges = [\n{},\n]", each("('A', \"B\", {'weight': 1})", 0, ",\n")), Pairs, true),
        (format!("EdgeView([{}])", each("((0, A), (0, B))", 0, ", ")), Pairs, true),
        (each("(A, B)", 0, "\n"), Pairs, false),
        (graph6(n, edges), Graph6, true),
        (format!(">>graph6<<{}", graph6(n, edges)), Graph6, true),
        (
            format!("c a graph\np edge {n} {m}\nn 1 5\n{}", each("e A B\ne B A", 1, "\n")),
            Dimacs,
            true,
        ),
        (
            format!(
                "%%MatrixMarket matrix coordinate real symmetric\n%\n{n} {n} {m}\n{}",
                each("B A 1.5", 1, "\n")
            ),
            Edges,
            true,
        ),
    ]
}

#[test]
fn a_random_graph_is_read_back_in_every_form() {
    let mut random = fastrand::Rng::with_seed(24);
    for points in (2..30).chain([60, 62, 63, 64]) {
        let mut edges = Vec::from_iter((1..points).map(|b| (random.u32(..b), b)));
        edges.extend((1..points).map(|b| (random.u32(..b), b)).take(points as usize / 2));
        edges.sort_unstable();
        edges.dedup();
        let expected = Ok((points as usize, edges.clone()));
        random.shuffle(&mut edges);
        for (text, format, is_proved) in forms(points, &edges) {
            let saved = whole_text(&saved(&text, &mut random)[..]).unwrap();
            let read = |format| {
                one(&saved, format)
                    .map(|it| (it.points.len(), it.edges))
                    .map_err(|it| it.to_string())
            };
            if !text.starts_with("tail") || points > 2 {
                assert_eq!(read(Some(format)), expected, "{text}");
            }
            // What proves no format may be refused, but is never read as another graph.
            let found = read(None);
            // A size that repeats an edge or makes a loop can only add a lone point, which no count sees.
            let same_edges = |it: &(usize, Vec<_>)| format == Sized && it.1.len() == edges.len();
            let is_sound = found.as_ref().map_or(!is_proved, same_edges);
            assert!(found == expected || is_sound, "{text}: {found:?}");
        }
    }
}

#[test]
fn edges_that_only_look_odd_are_read() {
    for (text, points, edges) in [
        ("", 0, 0),
        ("a", 1, 0),
        ("a A\nb", 3, 1),
        ("1 2\n2 3\n3 1", 3, 3),
        ("1 2\n0 1", 3, 2),
        ("7 8\n1 2\n2 9", 5, 3),
        ("source target\ntarget sink", 3, 2),
        ("Bw\nBw b", 2, 1),
        ("graph b {}\nb c {}", 3, 2),
        ("12:30 12:45\n12:45 13:00", 3, 2),
        ("p q\nc p\ne c", 4, 3),
        ("a b\nb a\na a", 2, 1),
        ("[[1, 2.0], [2, 3]]", 3, 2),
        (",a,b\n,b,c\n,d,", 4, 2),
        ("a,b # one, two\nb c\nd,", 4, 2),
        ("01 001\n001 1", 3, 2),
        ("user-1 item-1\nuser-2 item-2", 4, 2),
        ("1-1 1-2\n1-1 2-1", 3, 2),
        ("(0, 0) (0, 1)", 2, 1),
        ("York \"New York\"\nYork \"None\"", 3, 2),
        ("1: 2\n3: 4", 4, 2),
        ("a: b\nb:\nc: d", 4, 2),
    ] {
        let graph = one(text, None).unwrap();
        assert_eq!((graph.points.len(), graph.edges.len()), (points, edges), "{text}");
    }
    assert_eq!(graph::read("A_\n\n@\n?\n", None).unwrap().len(), 3);
    assert!(matches!(Positions::read_graph(&b"A_\n@"[..]), Err(ReadError::SeveralGraphs)));
}

#[test]
fn a_doubt_names_the_formats_that_settle_it() {
    for (text, message, edges) in [
        ("4 2\n1 2\n2 3", "line 1: this may be a size or an edge", &[2, 3][..]),
        ("Title\n4 2\n1 2 9\n2 3 9", "line 2: this may be a size", &[0, 3]),
        ("4 5\n1 2\n2 3", "line 1: this may be a size", &[0, 3]),
        ("\nleft right\na b\nb c", "line 2: this may be a heading or an edge", &[3]),
        ("0,1\na,b\nb,c", "line 1: this may be a heading", &[3]),
        ("a b\nb c 2", "line 2: 3 names, so those after the second may be weights", &[2, 3]),
        ("# edges\n(1, 2)\n(2, 3)", "line 2: this may be an edge, or one point", &[2]),
        ("1 2\n2.0 3", "line 2: \"2.0\" is not written as the other numbers", &[2]),
        ("1,2\n2,\"NaN\"", "line 2: \"NaN\" is not written", &[2]),
        ("1,2\n2,Null", "line 2: \"Null\" is not written", &[2]),
        ("1 2\n2 na", "line 2: \"na\" is not written", &[2]),
        ("4 5\n1 2\n2 3\n3 4\n4 1\n1 3\n2 4", "line 1: this may be a size", &[0, 7]),
        ("3 2\n1 3\n1 2\n0 0", "line 1: this may be a size", &[0, 3]),
        ("2\n3 1\n1 2\n3 1\n2 3", "line 2: this may be a size", &[0, 3]),
        ("u,v\na,b\nu,v\nb,c", "line 1: this may be a heading or an edge", &[3]),
        ("Graph: path\na: b\nb: c", "line 1: this may be a heading, or a point", &[3]),
        ("1 [2,3]\n2 [1]", "line 1: \"[2,3]\" may be one name or several", &[2, 2]),
        ("a,\"b,c\"\nb,d", "line 1: \"b,c\" may be one name or several", &[0, 2]),
        ("(0, 1), (1, 2),\n(2, 3)", "line 1: \"(0,1)\" may be a name or an edge", &[3, 1, 1]),
        ("1-2 5\n2-3 5", "line 1: \"1-2\" may be a name or an edge", &[0, 2, 2]),
        ("1: a-b\n2: b-c", "line 1: \"a-b\" may be a name or an edge", &[0, 2, 2]),
        ("[[1, 3], [0, 2], [1, 3], [0, 2]]", "line 1: these may be edges, or the two", &[2]),
        ("a: b\nb:c", "line 2: a colon may", &[2, 1]),
        ("1:2 3\n2:3 4", "line 1: a colon may", &[4, 2]),
        ("Points: 3\na b", "line 2: a colon may", &[2, 2]),
    ] {
        assert_refused(one(text, None), message, text);
        let Err(ReadError::Invalid { fault, .. }) = one(text, None) else { unreachable!() };
        let follow = |&(_, format): &(_, _)| one(text, Some(format)).map_or(0, |it| it.edges.len());
        assert_eq!(Vec::from_iter(fault.advice().iter().map(follow)), edges, "{text}");
    }
}

#[test]
fn a_broken_graph_is_refused_with_its_line() {
    let market = |rest| format!("%%MatrixMarket matrix {rest}");
    for (text, format, message) in [
        ("a-b\nb-c", None, "line 1: no edges"),
        ("a-b", Some(Edges), "line 1: no edges"),
        ("011\n101\n110", Some(Adjacency), "line 1: no edges"),
        ("0 1 1\n1 0 0\n1 0 0", Some(Edges), "line 1: this is a matrix"),
        ("a: 0 1 1\nb: 1 0 1\nc: 1 1 0", None, "line 1: this is a matrix"),
        ("3\n0 1 1\n1 0 1\n1 1 0", Some(Adjacency), "line 2: this is a matrix"),
        (",a,b,c\na,0,1,1\nb,1,0,1\nc,1,1,0", Some(Adjacency), "line 2: this is a matrix"),
        ("Node,adjacent\na,b,c", Some(Adjacency), "line 1: this is a heading"),
        ("1,\"2,3\"\n2,4", Some(Adjacency), "line 1: \"2,3\" may be one name or several"),
        ("a: b\nb: None", None, "line 2: \"None\" may be no name"),
        ("1,2\n2,NaN", None, "line 2: \"NaN\" may be no name"),
        ("0: 1->2", None, "line 1: \"1->2\" may be no name"),
        ("a b\nb -> c", Some(Edges), "line 2: \"->\" may be no name"),
        ("a b\n// more\nb c", None, "line 2: \"//\" may be no name"),
        ("a: b(3)", None, "line 1: \"b(3)\" may be no name"),
        ("Bonn,Bad Ems,3", Some(Edges), "line 1: a space may part two names"),
        ("Bonn: Bad Ems, Ulm", None, "line 1: a space may part two names"),
        ("Road map,,\na,b,1", Some(Edges), "line 1: a space may part two names"),
        ("a,b,1\nTotal,,1", Some(Edges), "line 2: an empty cell shifts"),
        (",2\n2,3", None, "line 1: an empty cell shifts"),
        ("#N/A,2\n2,3", None, "line 1: \"#N/A\" may be no name"),
        ("id,from,to\n1,a,b", Some(Edges), "line 1: the two ends of an edge must be the first"),
        ("a 1\nb {}\nb 0", None, "line 2: data follows one name"),
        ("a b {'weight': 2", None, "line 1: '{' is not closed"),
        ("a \"b", None, "line 1: '\"' is not closed"),
        ("(0, 0) (0, 1", None, "line 1: '(' is not closed"),
        ("{\"a\": [\"b\"]}", None, "line 1: a dictionary is not read"),
        ("a {} b", None, "line 1: {…} must follow"),
        ("3 2\n1 2", Some(Sized), "line 1: 2 edges promised, 1 found"),
        ("3 2\n0 1\n2 3", Some(Sized), "line 3: the numbers do not fit 3 points"),
        ("3 1\na b", Some(Sized), "line 2: expected the numbers of two points"),
        ("p edge 3 1\ne 1 2\ne 2 3", None, "line 1: 1 edge promised, 2 found"),
        ("p edge 3 1\n1 2", None, "line 2: expected an edge after `e`"),
        ("Bw\nDl", None, "line 2: this is not graph6"),
        ("[[0, 1],\n[1, 2, 3]]", None, "line 2: a third item"),
        ("[[0, 1],\n[1]]", None, "line 2: expected the name of a point"),
        ("[[0, 1],\n[1, 2]", None, "line 2: expected ']', found the end"),
        ("[[0, 1]]\n[[1, 2]]", None, "line 2: expected nothing after"),
        (&market("array real general\n1 1\n0"), None, "line 1: of Matrix Market, only"),
        (&market("coordinate real general\n2 3 0"), None, "line 2: the matrix is not square"),
        (&market("coordinate real general\n2 2 1\n1 2 0.0"), None, "line 3: an entry of 0"),
    ] {
        assert_refused(one(text, format), message, text);
    }
}
