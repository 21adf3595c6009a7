//! What to say when the arguments do not parse.

use std::path::Path;

use clap::error::{ContextKind, ErrorKind};
use clap::{Command, ValueEnum};

use super::output::Format;

/// The cause in one line. `command` is the whole command line's.
pub fn describe(error: &clap::Error, command: Command) -> String {
    let cause = misspelt_subcommand(command).or_else(|| format_as_option(error));
    format!("{} (see --help)", cause.unwrap_or_else(|| fold(error)))
}

/// Where a size or a file may stand too, clap takes a misspelt subcommand for one, and blames what
/// comes next.
fn misspelt_subcommand(mut root: Command) -> Option<String> {
    root.build();
    let mut words = std::env::args_os().skip(1).map(|it| it.to_string_lossy().into_owned());
    let mut command = &root;
    let word = loop {
        let word = words.next()?;
        match command.find_subcommand(&word) {
            Some(subcommand) => command = subcommand,
            None if takes_value(command, &word) => drop(words.next()),
            None if word.starts_with('-') => {}
            None => break word,
        }
    };
    let is_like =
        |name: &&str| strsim::damerau_levenshtein(&word.to_lowercase(), name) <= name.len() / 3;
    let meant = command.get_subcommands().map(Command::get_name).find(is_like)?;
    let is_file = command.get_name() == "maze" && Path::new(&word).exists();
    (!is_file).then(|| {
        format!("unrecognized subcommand '{word}'; tip: a similar subcommand exists: '{meant}'")
    })
}

fn takes_value(command: &Command, option: &str) -> bool {
    command.get_arguments().filter(|it| it.get_action().takes_values()).any(|argument| {
        argument.get_long().is_some_and(|long| option == format!("--{long}"))
            || argument.get_short().is_some_and(|short| option == format!("-{short}"))
    })
}

/// `--json` for `--format json`.
fn format_as_option(error: &clap::Error) -> Option<String> {
    let option = error.get(ContextKind::InvalidArg)?.to_string();
    let name = option.strip_prefix("--")?;
    (error.kind() == ErrorKind::UnknownArgument && Format::from_str(name, false).is_ok())
        .then(|| format!("unexpected argument '{option}' found; tip: use '--format {name}'"))
}

fn fold(error: &clap::Error) -> String {
    let text = error.to_string();
    // An unknown option is hardly ever meant as a value, so that tip would only mislead.
    let lines: Vec<_> = text.lines().filter(|it| !it.contains("as a value, use '-- --")).collect();
    let text = lines.join("\n");
    let paragraphs = text.trim_start_matches("error: ").split("\n\n");
    let causes: Vec<String> = paragraphs
        .map(|part| part.split_whitespace().collect::<Vec<_>>().join(" "))
        .take_while(|part| !part.starts_with("Usage:") && !part.starts_with("For more"))
        .collect();
    causes.join("; ")
}
