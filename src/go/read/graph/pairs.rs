//! A list of pairs, as JSON or Python writes it.

use std::collections::HashMap;

use super::{Draft, data_lines};
use crate::go::question::Graph;
use crate::go::read::{Fault, ReadError};
use crate::text::{self, Item, Lines, Statement, Token, is_garbage};

/// How deep the tuple that names a point may be.
const MAX_DEPTH: usize = 4;

type Tokens<'a, 'b> = text::Tokens<'a, &'b [u8]>;

impl From<text::Error> for Fault {
    fn from(error: text::Error) -> Self {
        Self::Malformed(error.to_string())
    }
}

/// Round brackets prove nothing by themselves, since `((0, 0), 1)` may name a point in an edge list.
pub fn is_proved(text: &str) -> bool {
    let look = |tokens: &mut Tokens| {
        let is_declared = Statement::enter(tokens)?.is_declared;
        let is_list = tokens.open()?.is_some_and(|closer| closer != b')' || is_declared);
        Ok(is_list && matches!(tokens.peek()?, Token::Open { .. } | Token::Close(_)))
    };
    let is_adjacency = data_lines(text).next().is_some_and(|(_, line)| {
        line.contains(':') && !line.contains('=') && !line.starts_with(['[', '{'])
    });
    !is_adjacency && with_tokens(text, look).unwrap_or(false)
}

pub fn read(text: &str, is_given: bool) -> Result<Graph, ReadError> {
    with_tokens(text, |tokens| {
        let mut draft = Draft::default();
        let statement = Statement::enter(tokens)?;
        let closer = tokens.open()?.ok_or_else(|| tokens.unexpected("a list of pairs"))?;
        if let Token::Open { .. } | Token::Close(_) = tokens.peek()? {
            while !tokens.close(closer)? {
                let closer = tokens.open()?.ok_or_else(|| tokens.unexpected("a pair"))?;
                add_pair(tokens, closer, &mut draft)?;
            }
            statement.leave(tokens)?;
        } else {
            // The pairs stand side by side, with no list around them.
            let mut next = Some(closer);
            while let Some(closer) = next {
                add_pair(tokens, closer, &mut draft)?;
                next = tokens.open()?;
            }
        }
        match tokens.peek()? {
            Token::End if !is_given && may_be_neighbours(&draft) => Err(Fault::PairsOrNeighbours),
            Token::End => Ok(draft.finish_named()),
            _ => Err(tokens.unexpected("nothing after the list of pairs").into()),
        }
    })
}

/// Whether the Kth pair may be the two neighbours of point K. For a triangle it is all one.
fn may_be_neighbours(Draft { numbers, edges }: &Draft) -> bool {
    let fits = |first: usize| {
        let points: Option<Vec<u32>> =
            (first..).take(edges.len()).map(|it| numbers.get(&it.to_string()).copied()).collect();
        let Some(points) = points.filter(|_| numbers.len() == edges.len()) else { return false };
        let neighbours: HashMap<u32, [u32; 2]> =
            points.into_iter().zip(edges.iter().map(|&it| it.into())).collect();
        neighbours.iter().all(|(point, ends)| {
            ends.iter().all(|end| end != point && neighbours[end].contains(point))
        })
    };
    edges.len() > 3 && (fits(0) || fits(1))
}

/// Runs `work` from the first line that is no comment.
fn with_tokens<T>(
    text: &str,
    work: impl FnOnce(&mut Tokens) -> Result<T, Fault>,
) -> Result<T, ReadError> {
    let first = data_lines(text).next().map_or(1, |(line, _)| line);
    let mut lines = Lines::undecoded(text.as_bytes());
    while lines.number() + 1 < first && lines.advance().unwrap_or(false) {}
    let tokens = &mut Tokens::new(&mut lines).map_err(|error| Fault::from(error).on(first))?;
    work(tokens).map_err(|fault| fault.on(tokens.line().min(text.lines().count().max(1) as u64)))
}

/// Reads a pair after its opening bracket, with the data that NetworkX may add, and a comma.
fn add_pair(tokens: &mut Tokens, closer: u8, draft: &mut Draft) -> Result<(), Fault> {
    let (a, b) = (name(tokens, 0)?, name(tokens, 0)?);
    if tokens.peek()? == (Token::Open { closer: b'}' }) {
        while !matches!(tokens.peek()?, Token::Close(b'}') | Token::End) {
            tokens.take();
        }
        tokens.close(b'}')?;
    }
    if !tokens.close(closer)? {
        let cause = "a third item may be a weight or another neighbour; give only pairs";
        return Err(Fault::Malformed(cause.to_owned()));
    }
    tokens.comma()?;
    draft.join_names(&a, &b)
}

/// Reads a string, a number or a tuple of such, and a comma.
fn name(tokens: &mut Tokens, depth: usize) -> Result<String, Fault> {
    let name = match tokens.peek()? {
        Token::Open { closer } if depth < MAX_DEPTH && closer != b'}' => {
            tokens.take();
            let mut parts = Vec::new();
            while !tokens.close(closer)? {
                parts.push(name(tokens, depth + 1)?);
            }
            format!("({})", parts.join(","))
        }
        Token::Quoted => String::from_utf8_lossy(&tokens.string()?).into_owned(),
        Token::Word
            if let Some(Item::Number(name) | Item::String(name, _)) =
                Item::of_word(tokens.spelling(), false) =>
        {
            String::from_utf8_lossy(name).into_owned()
        }
        _ => return Err(tokens.unexpected("the name of a point").into()),
    };
    tokens.take();
    tokens.comma()?;
    if name.contains(is_garbage) { Err(Fault::NotText) } else { Ok(name) }
}
