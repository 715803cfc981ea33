//! The parts of the page that need no browser.

mod claims;
mod edit;
mod explorer;
mod exporter;
mod lessons;
mod timeline;
mod trainer;
mod typeset;

/// A live pattern that is small enough to solve many times.
const PATTERN: &str = r#"
[parameters]
A = 7.5
B = 4.5
[space]
size = [0.2, 0.15]
points = [24, 18]
[equations]
U = "B + U^2*V - (A + 1)*U + 2e-4*lap(U)"
V = "A*U - U^2*V + 16e-4*lap(V)"
[initial]
U = "B + 0.3*noise()"
V = "A/B"
[time]
end = 10
live = true
[view]
map = ["A", "B"]
"#;

const DECAY: &str = r#"
[parameters]
k = 1
[equations]
u = "-k*u"
[initial]
u = 1
[time]
end = 4
"#;
