//! Prints the results as a Markdown table, row by row.

use crate::measure::Cost;

pub fn heading() {
    println!("| Work | Tool | Wall | CPU | Peak memory | Wall / shaderx's | CPU / shaderx's |");
    println!("|---|---|--:|--:|--:|--:|--:|");
}

/// Prints shaderx's cost, and then each peer's with its ratio to that.
pub fn row(work: &str, shaderx: Cost, peers: &[(&str, Cost)]) {
    println!("| {work} | shaderx | {} | | |", columns(shaderx));
    for (tool, cost) in peers {
        let cpu_ratio = cost.cpu.zip(shaderx.cpu).map_or(String::new(), |(peer, ours)| ratio(peer / ours));
        println!("| | {tool} | {} | {} | {cpu_ratio} |", columns(*cost), ratio(cost.wall / shaderx.wall));
    }
}

fn columns(cost: Cost) -> String {
    let peak = cost.peak.map_or(String::new(), |bytes| format!("{} MB", bytes / 1_000_000));
    format!("{} | {} | {peak}", time(cost.wall), cost.cpu.map_or(String::new(), time))
}

fn time(seconds: f64) -> String {
    if seconds < 1.0 { format!("{} ms", three_digits(seconds * 1e3)) } else { format!("{} s", three_digits(seconds)) }
}

fn ratio(ratio: f64) -> String {
    format!("{}x", three_digits(ratio))
}

fn three_digits(number: f64) -> String {
    let decimals = usize::from(number < 100.0) + usize::from(number < 10.0);
    format!("{number:.decimals$}")
}
