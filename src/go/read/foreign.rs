//! Formats that are not read. Their words could pass for names or marks, so each is refused by name.

use super::{Fault, ReadError, numbered_lines};

const SGF: &str = "print the position as a diagram, as with \
                   `printf 'loadsgf FILE\\nshowboard\\n' | gnugo --mode gtp`, and mark open points with ?";

pub fn refuse(text: &str) -> Result<(), ReadError> {
    let text_is_code =
        |line: &str| !["#", "%", "//", "/*", "*/", "* "].iter().any(|it| line.starts_with(it));
    let mut lines = numbered_lines(text).filter(|(_, line)| text_is_code(line));
    let Some((line, first)) = lines.next() else { return Ok(()) };
    let start = format!("{first} {}", lines.next().unwrap_or_default().1).to_lowercase();
    let start = start.strip_prefix("strict ").unwrap_or(&start);
    let opens = |words: &[&str]| words.iter().any(|word| start.starts_with(word));
    let word = start.split(|it: char| !it.is_alphabetic()).next().unwrap_or_default();
    // NetworkX writes an edge from a point named `graph` as `graph b {}`, or `graph b {'weight': 1}`.
    let has_body = start.split_once('{').is_some_and(|(_, body)| !body.starts_with(['}', '\'']));
    let (format, conversion) = match word {
        "graph" | "digraph" if has_body => ("DOT", by_networkx("nx_pydot.read_dot")),
        "graph" if start[word.len()..].trim_start().starts_with('[') => {
            ("GML", by_networkx("read_gml"))
        }
        "creator" if start.contains('"') && text.contains('[') => ("GML", by_networkx("read_gml")),
        _ if opens(&["<"]) && text.contains("<gexf") => ("GEXF", by_networkx("read_gexf")),
        _ if opens(&["<?xml", "<graphml", "<!--"]) => ("GraphML", by_networkx("read_graphml")),
        _ if opens(&["*vertices", "*network"]) => ("Pajek", by_networkx("read_pajek")),
        _ if opens(&["(;", "( ;"]) => ("SGF", SGF.to_owned()),
        _ if opens(&[">>sparse6<<"]) || first.strip_prefix(':').is_some_and(is_packed) => {
            ("sparse6", "convert it to graph6 with nauty's `copyg -g`".to_owned())
        }
        _ => return Ok(()),
    };
    Err(Fault::Foreign { format, conversion }.on(line))
}

/// Whether it has only the characters that hold six bits each in graph6 and its kin.
pub fn is_packed(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| (b'?'..=b'~').contains(&byte))
}

fn by_networkx(reader: &str) -> String {
    format!("convert it with NetworkX: nx.write_graph6(nx.Graph(nx.{reader}(FILE)), \"out.g6\")")
}
