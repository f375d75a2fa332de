//! The extension module `oddsmith._core`. It converts values and holds no game rules.

mod arguments;
mod casino;
mod chain;
mod code;
mod dicts;
mod errors;
mod exit;
mod interrupt;
mod job;
mod machine;
mod maze;
mod pickling;
mod slots;
mod spinner;
mod streams;
mod upcalls;
mod video;

use pyo3::prelude::*;

/// The compiled core of oddsmith. Import its public names from `oddsmith`.
#[pymodule(gil_used = true)]
mod _core {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        arguments::{
            decode, items_for_python, printable, shown, signed_for_python, suggestion_for_python,
            tokens_for_python, whole_for_python,
        },
        casino::Casino,
        casino::asking::{ask_plan, follow_visits},
        casino::graph::{VisitGraph, graph_job},
        casino::live::{refuse_trap, visit_each},
        casino::odds::{ReserveChain, best_plan, machine_odds, visits_job},
        casino::stepped::{SteppedVisit, play_from},
        casino::visit::{Visit, Win},
        chain::Chain,
        code::codec::Codec,
        code::draws::{
            Follower, Halted, choose, drawn, end_branch, halt, is_followed, take_reason,
            without_luck,
        },
        code::heap::Heap,
        errors::{ImpureError, OutOfStepsError, TooCostlyError},
        job::Job,
        machine::{Machine, cost_of, name_of},
        maze::picture::{Picture, rebuild_picture},
        maze::players::{Girl, World},
        maze::rooms::{ElfRoom, MonsterRoom, Room, WizardRoom, random_maze, rebuild_room},
        maze::{maze_fortunes, maze_job, maze_mean_and_ruin},
        pickling::{check_version, rebuild},
        slots::classroom::{Sma, Smb, Smc},
        slots::compile::{PayoutTable, ask_table, plain_table, spins_job, winners},
        slots::followed::{MachineStates, payout_of_play, play_each, solve_long_run},
        slots::native::{is_plain, pays_natively},
        slots::play::{Play, allows_penalties},
        slots::setup::{exact_weight, whole_weights},
        slots::unsolved::UnsolvedMachine,
        slots::{SlotMachine, prospects},
        spinner::{GameSpinner, RunOdds, spinner_job},
        streams::{choose_seed, on_stream},
        upcalls::{html, text},
        video::figures::{
            video_feature, video_hit_rate, video_job, video_largest, video_payouts,
            video_spin_scores, video_summary, video_variance,
        },
        video::game::VideoGame,
        video::line_table::LineTable,
        video::round::PlayedRound,
    };

    #[pymodule_export]
    const PICKLE_VERSION: u32 = super::pickling::VERSION;

    #[pymodule_export]
    const MAX_COUNTED_SECTORS: u64 = crate::spinner::MAX_COUNTED_SECTORS;

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        super::exit::add_hook(module)?;
        super::streams::add_hook(module)?;
        // The public names are listed in the package, not here.
        module.delattr("__all__")
    }
}
