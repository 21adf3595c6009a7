//! Reads the arguments, sets up threads and output, and runs one command.

mod console;
mod failure;
mod go;
mod lattice;
mod machine;
mod maze;
mod output;
mod output_file;
mod parse;
mod signals;
mod source;
mod units;

use std::io::Write;
use std::process::ExitCode;
use std::time::Instant;

use clap::{CommandFactory, Parser};
use gridcount::{Job, Simd};

use console::{Console, Verbosity};
use failure::Failure;
use output::{Format, Output};
use signals::Signals;

/// So many threads are allowed on any machine. Thousands more than its cores would only fight.
const SPARE_THREADS: usize = 256;

const EXAMPLES: &str = "\
Examples:
  gridcount go 12              legal positions on a 12x12 Go board
  gridcount maze mazes.txt     palindromic paths through each maze
  gridcount lattice 20 20      shortest routes to (20, 20)";

const COMPLETION_EXAMPLES: &str = "\
Examples:
  gridcount completions bash > ~/.local/share/bash-completion/completions/gridcount
  gridcount completions fish > ~/.config/fish/completions/gridcount.fish";

/// Counts things on grids, exactly.
#[derive(Parser)]
#[command(name = "gridcount", version, after_help = EXAMPLES, disable_help_subcommand = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Count legal Go positions
    Go(Box<go::Args>),
    /// Count palindromic right/down paths through mazes of letters
    Maze(maze::Args),
    /// Count shortest routes on a grid, and find points that share a count
    Lattice(lattice::Args),
    /// Print a shell completion script
    #[command(after_help = COMPLETION_EXAMPLES)]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
struct Common {
    /// Threads to count on [default: the cores this process may use]
    #[arg(short, long, global = true, value_name = "N", value_parser = parse::threads, allow_negative_numbers = true)]
    threads: Option<usize>,
    /// Vector instructions: auto, scalar, avx2, avx512 or neon
    #[arg(long, global = true, value_name = "LEVEL", default_value = "auto")]
    simd: Simd,
    /// How to print results
    #[arg(long, global = true, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Report elapsed time, peak memory, threads and SIMD level
    #[arg(long, global = true)]
    time: bool,
    /// Report progress as plain lines, for logs
    #[arg(long, global = true, conflicts_with = "quiet")]
    progress: bool,
    /// Report no progress
    #[arg(short, long, global = true)]
    quiet: bool,
}

/// What every command works with.
struct Context {
    job: Job,
    threads: usize,
    console: Console,
    output: Output,
    signals: Signals,
}

pub fn run() -> ExitCode {
    let outcome = match Cli::try_parse() {
        Ok(cli) => execute(cli),
        Err(error) => failure::from_clap(&error),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn execute(Cli { command, common }: Cli) -> Result<(), Failure> {
    let started = Instant::now();
    let threads = common.threads.unwrap_or_else(machine::cores);
    start_threads(&command, threads)?;

    let console = Console::new(match (common.quiet, common.progress) {
        (true, _) => Verbosity::Quiet,
        (_, true) => Verbosity::Lines,
        _ => Verbosity::Bar,
    });
    let output = Output::new(common.format, console.clone());
    let mut context = Context {
        job: Job::with_simd(common.simd),
        threads,
        console,
        output,
        signals: Signals::install()?,
    };
    let outcome = match command {
        Command::Go(args) => go::run(*args, &mut context),
        Command::Maze(args) => maze::run(args, &mut context),
        Command::Lattice(args) => lattice::run(args, &mut context),
        Command::Completions { shell } => {
            // Into memory first, because the generator panics on a failed write.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "gridcount", &mut script);
            std::io::stdout().write_all(&script).map_err(Failure::from_stdout)
        }
    };
    // Results that came before a failure are still printed.
    let flushed = context.output.flush();
    if common.time {
        let memory = machine::peak_memory().map_or_else(|| "unknown".to_owned(), units::bytes);
        context.console.note(format_args!(
            "elapsed {:.3} s, peak memory {memory}, threads {threads}, simd {}",
            started.elapsed().as_secs_f64(),
            common.simd,
        ));
    }
    outcome.and(flushed)
}

fn start_threads(command: &Command, threads: usize) -> Result<(), Failure> {
    let go = if let Command::Go(args) = command { Some(&**args) } else { None };
    let most = machine::cores().max(SPARE_THREADS);
    if threads > most && !go.is_some_and(go::Args::is_dry_run) {
        return Err(Failure::invalid(format!(
            "--threads is {threads}, and it must be from 1 to {most}"
        )));
    }
    // The main thread is one of the workers, so that one thread starts no other.
    let threads = if go.is_some_and(go::Args::only_sweeps) { 1 } else { threads };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread();
    pool.build_global().map_err(|error| {
        Failure::failed(format!("cannot start {threads} threads ({error}); lower --threads"))
    })
}
