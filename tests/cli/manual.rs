//! The examples in the README and the docs: each `console` block is run, and its output compared.

use std::fs;
use std::path::Path;

use crate::common::shell;

/// A command is one line, unless it has a here-document.
fn split_command(example: &str) -> (&str, &str) {
    const END: &str = "\nEND\n";
    match example.split_once('\n') {
        Some((line, _)) if line.ends_with("<<'END'") => {
            example.split_at(example.find(END).expect("the here-document ends") + END.len())
        }
        parts => parts.unwrap_or((example, "")),
    }
}

#[test]
fn the_examples_print_what_the_manual_says() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut examples = 0;
    for page in
        pages.chain([root.join("README.md")]).filter(|it| it.extension() == Some("md".as_ref()))
    {
        let text = fs::read_to_string(&page).unwrap();
        for block in
            text.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap())
        {
            for example in block.split("\n$ ").skip(1) {
                let (command, expected) = split_command(example);
                let run = shell(command);
                assert_eq!(run.status, Some(0), "{}: {command}: {}", page.display(), run.stderr);
                assert_eq!(run.stdout.trim_end(), expected, "{}: {command}", page.display());
                examples += 1;
            }
        }
    }
    assert!(examples >= 10, "only {examples} examples were found");
}
