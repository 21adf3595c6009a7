//! `--svg`: the answer for the one maze of the input, and its picture.

use gridcount::Job;
use gridcount::maze::{self, Error, Maze};

use super::answer::{Answer, Paths, Question, Solved};
use super::input::{Event, Input};
use super::picture::Picture;
use super::printer::{self, Printer};
use crate::cli::output_file::OutputFile;
use crate::cli::{Context, Failure};

/// Shading takes far longer than a count, so under a path only a maze of so many cells gets it.
const MOST_SHADED_UNDER_PATH: usize = 50 * 50;

pub fn run(
    input: &Input,
    question: Question,
    file: OutputFile,
    context: &mut Context,
) -> Result<(), Failure> {
    let all = (0..input.paths.len())
        .flat_map(|file| input.events(file, |it| it).map(move |event| (file, event)));
    let (mut events, mut mazes) = (Vec::new(), 0);
    for (file, event) in all {
        mazes += usize::from(event.case().is_some());
        if mazes > 1 {
            let cause = "--svg draws one maze, and the input has more; give it just one";
            return Err(Failure::invalid(cause));
        }
        events.push((file, event));
    }
    let (job, mut svg) = (&context.job, None);
    let mut solve = |(file, event): (usize, Event<Maze>)| {
        let event = event.map(|maze| {
            let solved = question.answer(maze.clone(), job);
            let failure = |error| printer::failure(&input.name(file), 1, &error);
            svg = Some(picture(&maze, question, &solved, job).map_err(failure));
            solved
        });
        (file, event)
    };
    let work = || Vec::from_iter(events.into_iter().map(&mut solve));
    let events = context.console.watch("maze", || Some(job.progress()), work);
    let svg = svg.transpose()?;
    let mut printer = Printer::new(input, question, context);
    events.into_iter().try_for_each(|(file, event)| printer.events(file, vec![event]))?;
    printer.finish()?;
    svg.map_or(Ok(()), |svg| file.write(svg.as_bytes(), &mut context.output))
}

fn picture(maze: &Maze, question: Question, solved: &Solved, job: &Job) -> Result<String, Error> {
    let (count, path) = match (&solved.answer, question) {
        (Answer::Failed(error), _) => return Err(Error::clone(error)),
        (Answer::WithPath(answer), _) => (Some(&answer.0), Some(answer.1.as_ref())),
        (Answer::Number(count), Question::Paths(_)) => (Some(count), None),
        _ => (None, None),
    };
    let is_shaded = path.is_none() || maze.rows() * maze.cols() <= MOST_SHADED_UNDER_PATH;
    let shares = is_shaded.then(|| maze::shares(maze, job)).transpose()?;
    let count = count.cloned().map_or_else(|| Paths::default().count(maze, job), Ok)?;
    let (modulus, path) = (question.modulus(), path.flatten());
    Ok(Picture { maze, count: &count, modulus, shares: shares.as_deref(), path }.to_string())
}
