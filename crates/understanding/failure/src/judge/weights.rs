//! The signals and their weights.
//!
//! A line's score is the sum of each signal's strength times its weight, and its worth grows by a
//! factor of e with each point. Strengths run from 0 to 1 unless they are logarithms.
//! `bench/fit_weights.rs` fits the weights.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Signal {
    // Words in the line. The vocabulary in the base crate lists them.
    ErrorWord,
    CrashWord,
    FailureWord,
    AssertionWord,
    TroubleWord,
    WarningWord,
    SuccessWord,
    ProgressWord,
    AdviceWord,

    // The form of the line. `cues.rs` describes most of these.
    FailureLabel,
    NamesFailure,
    WarningLabel,
    ExitStatus,
    Location,
    StackFrame,
    Source,
    Pointer,
    ListItem,
    Banner,
    Command,
    EndsWithColon,
    Wordless,
    OneWord,
    Blank,
    Indented,
    /// Logarithmic.
    Length,

    // Repetition and position.
    /// No earlier line has its shape.
    FirstOfItsKind,
    /// The logarithm of how many lines have its shape.
    Frequency,
    /// The logarithm of how far down it is in a run of similar lines or stack frames.
    ListDepth,
    /// Logarithmic, and level from 3,000 lines on.
    DistanceFromEnd,

    // What the line is part of.
    InFailurePassage,
    InWarningPassage,
    /// The line of a failure's passage that says what went wrong.
    Message,
    /// The logarithm of how far down it is in its passage.
    PassageDepth,
    /// In a short run of lines between blank ones that holds an alarm.
    InAlarmParagraph,
    /// No echoed command and no status of 0 lies between it and the next exit status or the end.
    InFailedCommand,
    /// The first alarm after a run of other lines: later ones tend to be its consequences.
    OpeningAlarm,

    // The lines around it. An alarm is a line that announces a failure.
    JustAfterAlarm,
    AfterAlarm,
    JustBeforeAlarm,
    BeforeAlarm,
    AfterCrash,
    AfterComplaint,
    NearAssertion,
    BeforeExit,
    AfterExit,
    AfterCommand,
    /// Near error, failure and trouble words.
    AmongComplaints,
    AmongLocations,
    /// Near success and progress words.
    AmongRoutine,
    AmongWarnings,
}

impl Signal {
    pub fn weight(self) -> f32 {
        match self {
            Self::ErrorWord => 0.1,
            Self::CrashWord => 0.5,
            Self::FailureWord => 0.1,
            Self::AssertionWord => 0.4,
            Self::TroubleWord => 0.5,
            Self::WarningWord => -0.4,
            Self::SuccessWord => -1.0,
            Self::ProgressWord => -0.8,
            Self::AdviceWord => -0.1,

            Self::FailureLabel => 0.4,
            Self::NamesFailure => 0.1,
            Self::WarningLabel => -0.4,
            Self::ExitStatus => -0.6,
            Self::Location => 1.1,
            Self::StackFrame => 0.0,
            Self::Source => 0.3,
            Self::Pointer => 0.5,
            Self::ListItem => 0.8,
            Self::Banner => 0.5,
            Self::Command => -1.1,
            Self::EndsWithColon => 0.4,
            Self::Wordless => -1.2,
            Self::OneWord => -0.2,
            Self::Blank => -3.0,
            Self::Indented => 0.5,
            Self::Length => 0.1,

            Self::FirstOfItsKind => 0.1,
            Self::Frequency => -0.2,
            Self::ListDepth => -0.2,
            Self::DistanceFromEnd => -0.1,

            Self::InFailurePassage => 0.3,
            Self::InWarningPassage => -0.6,
            Self::Message => -0.2,
            Self::PassageDepth => 0.6,
            Self::InAlarmParagraph => 0.4,
            Self::InFailedCommand => 2.8,
            Self::OpeningAlarm => 1.2,

            Self::JustAfterAlarm => 0.1,
            Self::AfterAlarm => 0.9,
            Self::JustBeforeAlarm => 0.0,
            Self::BeforeAlarm => 1.1,
            Self::AfterCrash => 1.0,
            Self::AfterComplaint => 0.6,
            Self::NearAssertion => 0.6,
            Self::BeforeExit => 2.4,
            Self::AfterExit => -1.7,
            Self::AfterCommand => 1.3,
            Self::AmongComplaints => 0.4,
            Self::AmongLocations => 2.1,
            Self::AmongRoutine => -0.9,
            Self::AmongWarnings => -1.1,
        }
    }
}
