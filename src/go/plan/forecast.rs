//! How long a run will take, from short trials on this machine.

use std::path::Path;
use std::time::Instant;

use super::resources::nearest_existing;
use super::task::Task;
use crate::Job;
use crate::go::Error;
use crate::go::cluster::Alone;
use crate::go::sweep::{
    Blueprint, Cut, Ending, Engine, Geometry, Layout, Route, Sweep, seconds_per_byte,
};

const TIMED_WIDTH: usize = 10;

/// Reading and writing overlap the sweep, so the slower of the two counts.
pub fn seconds(tasks: &[&Task], scratch: Option<&Path>, job: &Job) -> Result<f64, Error> {
    let Some(longest) = tasks.iter().max_by_key(|it| it.work() as u128) else { return Ok(0.0) };
    let per_line = seconds_per_line(longest, job)?;
    let on_disk = scratch.filter(|_| tasks.iter().any(|it| it.blueprint.layout().on_disk));
    let per_byte = on_disk.map_or(Ok(0.0), |it| seconds_per_byte(nearest_existing(it)))?;
    let on_one_engine = |tasks: &[&Task]| {
        let blueprint = &tasks[0].blueprint;
        let each = per_line / blueprint.threads() as f64;
        let seconds = tasks.iter().map(|task| {
            let route = task.swept();
            let sweeping = each * blueprint.work(route) * blueprint.pace(route);
            sweeping.max(per_byte * blueprint.written_bytes(route))
                + per_line * task.powering_work()
        });
        seconds.sum::<f64>() + each * blueprint.building_work()
    };
    Ok(tasks.chunk_by(|a, b| a.shares_engine(b)).map(on_one_engine).sum())
}

/// One thread's time for a line of work at a pace of 1, on a small board in a task's arithmetic.
fn seconds_per_line(task: &Task, job: &Job) -> Result<f64, Error> {
    let (cut, modulus) = (Cut::middle(TIMED_WIDTH), task.swept().modulus);
    let route = Route { cut, shortest: 8, longest: 8, modulus, ending: Ending::Close };
    let geometry = Geometry::new(cut, Layout::in_memory(task.blueprint.layout().entry, 1));
    let blueprint = Blueprint::new(geometry.into(), route, 1, u64::MAX, 0);
    let mut engine = Engine::new(&blueprint, &Alone, job)?;
    let mut fastest = f64::INFINITY;
    for _ in 0..3 {
        let (mut sweep, started) = (Sweep::start(&mut engine, route, None)?, Instant::now());
        while !sweep.is_done() {
            sweep.advance(job, &|| false).map_err(Error::from)?;
        }
        fastest = fastest.min(started.elapsed().as_secs_f64());
    }
    Ok(fastest / (blueprint.work(route) * blueprint.pace(route)))
}
