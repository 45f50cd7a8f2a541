//! Measures the signals of each line.

use super::facts::Facts;
use super::passages;
use super::weights::Signal;
use crate::line::Cue;

const CUE_SIGNALS: [(Cue, Signal); 24] = [
    (Cue::ErrorWord, Signal::ErrorWord),
    (Cue::FailureWord, Signal::FailureWord),
    (Cue::AssertionWord, Signal::AssertionWord),
    (Cue::TroubleWord, Signal::TroubleWord),
    (Cue::WarningWord, Signal::WarningWord),
    (Cue::SuccessWord, Signal::SuccessWord),
    (Cue::ProgressWord, Signal::ProgressWord),
    (Cue::AdviceWord, Signal::AdviceWord),
    (Cue::CrashWord, Signal::CrashWord),
    (Cue::OneWord, Signal::OneWord),
    (Cue::FailureLabel, Signal::FailureLabel),
    (Cue::NamesFailure, Signal::NamesFailure),
    (Cue::WarningLabel, Signal::WarningLabel),
    (Cue::ExitStatus, Signal::ExitStatus),
    (Cue::Location, Signal::Location),
    (Cue::StackFrame, Signal::StackFrame),
    (Cue::Source, Signal::Source),
    (Cue::Pointer, Signal::Pointer),
    (Cue::ListItem, Signal::ListItem),
    (Cue::Banner, Signal::Banner),
    (Cue::Command, Signal::Command),
    (Cue::EndsWithColon, Signal::EndsWithColon),
    (Cue::Wordless, Signal::Wordless),
    (Cue::Blank, Signal::Blank),
];

/// Calls `add` with a line's index, a signal and its strength there.
pub(super) fn measure(facts: &[Facts], add: &mut impl FnMut(usize, Signal, f32)) {
    for (index, line) in facts.iter().enumerate() {
        for (cue, signal) in CUE_SIGNALS {
            if line.cues.has(cue) {
                add(index, signal, 1.0);
            }
        }
        add(index, Signal::Indented, f32::from(line.indent > 0));
        add(index, Signal::Length, libm::log1pf(f32::from(line.bytes) / 40.0));
        // An error is no less of a cause for having been printed a thousand times.
        if !(line.is_first && line.cues.complains()) {
            add(index, Signal::Frequency, libm::logf(line.frequency.min(200.0)));
        }
        add(index, Signal::ListDepth, libm::log1pf(f32::from(line.list_depth.min(50))));

        add(index, Signal::FirstOfItsKind, f32::from(line.is_first));
        add(index, Signal::DistanceFromEnd, libm::log1pf(line.lines_after.min(3000.0) / 20.0));
    }
    measure_passages(facts, add);
    measure_surroundings(facts, add);
    measure_sections(facts, add);
}

fn measure_passages(facts: &[Facts], add: &mut impl FnMut(usize, Signal, f32)) {
    for passage in passages::split(facts).filter(|passage| passage.has_headline) {
        let alarming = passage.is_failure(facts);
        let signal = if alarming { Signal::InFailurePassage } else { Signal::InWarningPassage };
        for (depth, index) in passage.lines.enumerate() {
            add(index, signal, 1.0);
            add(index, Signal::PassageDepth, libm::log1pf(depth as f32 / 4.0));
        }
        if alarming {
            add(passage.message, Signal::Message, 1.0);
        }
    }
}

fn measure_sections(facts: &[Facts], add: &mut impl FnMut(usize, Signal, f32)) {
    const QUIET_LINES: usize = 20;
    const PARAGRAPH_LINES: usize = 30;
    // The command that wrote the last lines is known to have failed.
    let mut in_failed_command = true;
    for (index, line) in facts.iter().enumerate().rev() {
        in_failed_command |= line.cues.has(Cue::ExitStatus);
        in_failed_command &= !line.cues.has(Cue::Command) && !line.cues.closes_good_step();
        add(index, Signal::InFailedCommand, f32::from(in_failed_command));
    }
    let mut quiet = QUIET_LINES;
    for (index, line) in facts.iter().enumerate() {
        add(index, Signal::OpeningAlarm, f32::from(line.cues.is_alarm() && quiet >= QUIET_LINES));
        quiet = if line.cues.is_alarm() { 0 } else { quiet + 1 };
    }
    let mut start = 0;
    for paragraph in facts.split(|line| line.cues.has(Cue::Blank)) {
        if paragraph.len() <= PARAGRAPH_LINES && paragraph.iter().any(|line| line.cues.is_alarm()) {
            (start..start + paragraph.len())
                .for_each(|index| add(index, Signal::InAlarmParagraph, 1.0));
        }
        start += paragraph.len() + 1;
    }
}

fn measure_surroundings(facts: &[Facts], add: &mut impl FnMut(usize, Signal, f32)) {
    // The hundredth copy of an error says little about the lines around it.
    let novelty = |line: &Facts| {
        let copies = if line.is_first { 1.0 } else { line.frequency };
        (copies + f32::from(line.list_depth)).sqrt().recip()
    };
    let any = |cues: &'static [Cue]| move |line: &Facts| f32::from(line.cues.has_any(cues));
    let novel = |cues| move |line: &Facts| if any(cues)(line) > 0.0 { novelty(line) } else { 0.0 };
    let alarm = |line: &Facts| if line.cues.is_alarm() { novelty(line) } else { 0.0 };
    let complaint = novel(&[Cue::ErrorWord, Cue::FailureWord, Cue::TroubleWord]);
    let exit = any(&[Cue::ExitStatus]);
    let routine = any(&[Cue::ProgressWord, Cue::SuccessWord]);
    let warning = any(&[Cue::WarningWord]);
    let place = |line: &Facts| {
        any(&[Cue::Location, Cue::Source])(line) / f32::from(line.list_depth / 4 + 1)
    };

    let forwards = || facts.iter().enumerate();
    let backwards = || forwards().rev();
    fade(forwards(), alarm, 4.0, Signal::JustAfterAlarm, add);
    fade(forwards(), alarm, 30.0, Signal::AfterAlarm, add);
    fade(backwards(), alarm, 4.0, Signal::JustBeforeAlarm, add);
    fade(backwards(), alarm, 30.0, Signal::BeforeAlarm, add);

    fade(backwards(), exit, 80.0, Signal::BeforeExit, add);
    fade(forwards(), exit, 30.0, Signal::AfterExit, add);
    fade(forwards(), any(&[Cue::Command]), 8.0, Signal::AfterCommand, add);
    fade(forwards(), novel(&[Cue::AssertionWord]), 8.0, Signal::NearAssertion, add);
    fade(backwards(), novel(&[Cue::AssertionWord]), 8.0, Signal::NearAssertion, add);
    fade(forwards(), novel(&[Cue::CrashWord]), 20.0, Signal::AfterCrash, add);
    fade(forwards(), complaint, 10.0, Signal::AfterComplaint, add);
    density(facts, complaint, Signal::AmongComplaints, add);
    density(facts, routine, Signal::AmongRoutine, add);
    density(facts, warning, Signal::AmongWarnings, add);
    density(facts, place, Signal::AmongLocations, add);
}

/// The strength of the lines met so far, which falls to about a third over `reach` lines.
fn fade<'a>(
    lines: impl Iterator<Item = (usize, &'a Facts)>,
    strength: impl Fn(&Facts) -> f32,
    reach: f32,
    signal: Signal,
    add: &mut impl FnMut(usize, Signal, f32),
) {
    let decay = libm::expf(-1.0 / reach);
    let mut level = 0.0f32;
    for (index, line) in lines {
        if level > 0.01 {
            add(index, signal, level);
            level *= decay;
        }
        level = level.max(strength(line));
    }
}

/// The mean strength of the lines around each line.
fn density(
    facts: &[Facts],
    strength: impl Fn(&Facts) -> f32,
    signal: Signal,
    add: &mut impl FnMut(usize, Signal, f32),
) {
    const REACH: usize = 6;
    let strengths: Vec<f32> = facts.iter().map(strength).collect();
    for index in 0..facts.len() {
        let around = &strengths[index.saturating_sub(REACH)..facts.len().min(index + REACH + 1)];
        add(index, signal, (around.iter().sum::<f32>() / around.len() as f32).sqrt());
    }
}
