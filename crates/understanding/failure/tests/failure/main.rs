mod causes;
mod large;
mod properties;
mod report;
mod roster;
