//! The graph reader: what it reads does not depend on how the text is saved, what it finds by itself
//! is what some format gives, and the order and repeats of an edge list mean nothing.
#![no_main]

mod spelling;

use gridcount::go::{self, GraphFormat};
use libfuzzer_sys::fuzz_target;

/// What the bytes from 128 on stand for, between bars.
const PIECES: &str = "p edge 3 2\n|e 1 2\n|%%MatrixMarket matrix coordinate real general\n|3 3 1\n|\
    >>graph6<<|Bw\n|~??~|[[0, 1]|(0, 1)|: |{}|é|graph |\u{a0}";
const FORMATS: [GraphFormat; 6] = {
    use GraphFormat::*;
    [Edges, Sized, Adjacency, Pairs, Graph6, Dimacs]
};

fn read(bytes: &[u8], format: Option<GraphFormat>) -> Result<String, String> {
    let graphs = go::read_graphs(bytes, format).map_err(|error| error.to_string());
    assert!(graphs.as_ref().err().is_none_or(|message| !message.contains(char::is_control)));
    let shown = |it: &go::ReadGraph| match it.positions.points() {
        ..100 => format!("{it:?}"),
        points => format!("{points} {}", it.edges),
    };
    graphs.map(|graphs| graphs.iter().map(shown).collect())
}

fuzz_target!(|data: &[u8]| {
    let _ = read(data, None);
    let text = spelling::spell(data, PIECES.split('|'));
    let utf16 = spelling::as_utf16(&text, u16::to_le_bytes);
    let (found, given) = (read(text.as_bytes(), None), FORMATS.map(|it| read(&utf16, Some(it))));
    assert_eq!(read(&utf16, None), found);
    assert!(found.is_err() || given.contains(&found));

    if found.is_ok() && found == given[0] && !text.contains('%') {
        let reversed = Vec::from_iter(text.lines().rev()).join("\n");
        let again = read(format!("{text}\n{reversed}").as_bytes(), Some(GraphFormat::Edges));
        assert!(again == found || again.is_err_and(|message| message.contains("this is ")));
    }
});
