//! Reads the arguments, sets up threads and output, and runs one command.

mod bench;
mod console;
mod failure;
mod go;
mod heap;
mod lattice;
mod machine;
mod maze;
mod mistake;
mod output;
mod output_file;
mod parse;
mod read_ahead;
mod signals;
mod source;
mod units;

use std::io::Write;
use std::process::ExitCode;
use std::sync::LazyLock;
use std::time::Instant;

use clap::error::ErrorKind;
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
  gridcount lattice 20 20      shortest routes to (20, 20)
  gridcount bench --quick      how fast this machine is";

const COMPLETION_EXAMPLES: &str = "\
Examples:
  gridcount completions bash > ~/.local/share/bash-completion/completions/gridcount
  gridcount completions fish > ~/.config/fish/completions/gridcount.fish";

static LONG_VERSION: LazyLock<String> = LazyLock::new(|| {
    let levels: Vec<_> = Simd::available().iter().map(Simd::to_string).collect();
    let mpi = if cfg!(feature = "mpi") { "yes" } else { "no" };
    format!("{}\nSIMD: {}\nMPI: {mpi}", env!("CARGO_PKG_VERSION"), levels.join(", "))
});

/// Counts things on grids, exactly.
#[derive(Parser)]
#[command(name = "gridcount", version, long_version = LONG_VERSION.as_str(), after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

// `help` is a command only at the top: after `maze` it is the name of a file.
#[derive(clap::Subcommand)]
enum Command {
    /// Count legal Go positions
    #[command(disable_help_subcommand = true)]
    Go(Box<go::Args>),
    /// Count palindromic right/down paths through mazes of letters
    #[command(disable_help_subcommand = true)]
    Maze(maze::Args),
    /// Count shortest routes on a grid, and find points that share a count
    #[command(disable_help_subcommand = true)]
    Lattice(lattice::Args),
    /// Time a fixed suite on this machine, and check every answer
    Bench(bench::Args),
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
    /// Vector instructions: auto, avx2, avx512, neon, or scalar for only what every CPU has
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
    /// Report no progress and no notes; warnings and errors remain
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
    heap::prepare();
    let signals = match Signals::install() {
        Ok(signals) => signals,
        Err(failure) => return failure.report(),
    };
    let outcome = match Cli::try_parse() {
        Ok(cli) => execute(cli, signals.clone()),
        Err(error) => help_or_refuse(&error),
    };
    let status = outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS);
    signals.pass_on_ctrl_c();
    status
}

/// clap hands over help and the version as errors too.
fn help_or_refuse(error: &clap::Error) -> Result<(), Failure> {
    match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => {
            error.print().map_err(Failure::from_stdout)
        }
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            let _ = error.print();
            Err(Failure::usage_shown())
        }
        _ => Err(Failure::invalid(mistake::describe(error, Cli::command()))),
    }
}

fn execute(Cli { command, common }: Cli, signals: Signals) -> Result<(), Failure> {
    let started = Instant::now();
    if common.format == Format::Markdown && !matches!(command, Command::Bench(_)) {
        return Err(Failure::invalid("--format markdown is for bench; use text, json or csv"));
    }
    let threads = common.threads.unwrap_or_else(machine::cores);
    start_threads(&command, threads)?;

    let console = Console::new(match (common.quiet, common.progress) {
        (true, _) => Verbosity::Quiet,
        (_, true) => Verbosity::Lines,
        _ => Verbosity::Bar,
    });
    let output = Output::new(common.format, console.clone());
    let mut context =
        Context { job: Job::with_simd(common.simd), threads, console, output, signals };
    let outcome = match command {
        Command::Go(args) => go::run(*args, &mut context),
        Command::Maze(args) => maze::run(args, &mut context),
        Command::Lattice(args) => lattice::run(args, &mut context),
        Command::Bench(args) => bench::run(&args, &mut context),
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
    let is_too_many = threads > SPARE_THREADS && threads > machine::cores();
    if is_too_many && !go.is_some_and(go::Args::is_dry_run) {
        let most = machine::cores().max(SPARE_THREADS);
        return Err(Failure::invalid(format!(
            "--threads is {threads}, and it must be from 1 to {most}"
        )));
    }
    let needs_no_pool = go.is_some_and(go::Args::starts_its_threads)
        || matches!(command, Command::Bench(args) if args.only_waits());
    let threads = if needs_no_pool { 1 } else { threads };
    // The main thread is one of the workers, so that one thread starts no other.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread();
    pool.build_global().map_err(|error| {
        Failure::failed(format!("cannot start {threads} threads ({error}); lower --threads"))
    })
}
