//! Evaluates one formula on columns of numbers.

use super::{Expr, FormulaError, Graph, Inputs, Kind, Leaf, Node, Program, Source, suggestion};

/// The formula's value in each row. A column of one value is a constant; the others are equally long.
pub fn evaluate(expr: &Expr, columns: &[(&str, &[f64])]) -> Result<Vec<f64>, FormulaError> {
    let rows = columns.iter().map(|(_, values)| values.len()).find(|&length| length != 1).unwrap_or(1);
    let mut graph = Graph::default();
    let root = graph.formula(expr, &mut |graph, part, _| {
        let column = columns.iter().position(|(name, _)| matches!(&part.kind, Kind::Name(used) if used == name));
        let cause = match (&part.kind, column) {
            (_, Some(index)) if columns[index].1.len() == 1 => return Ok(graph.constant(columns[index].1[0])),
            (_, Some(index)) if columns[index].1.len() == rows => return Ok(graph.leaf(Leaf::State(index))),
            (_, Some(_)) => format!("`{part}` does not have {rows} values like the other columns"),
            (Kind::Name(name), None) => {
                format!("unknown name `{name}`{}", suggestion(name, columns.iter().map(|(name, _)| *name)))
            }
            _ => format!("`{part}` cannot be used here"),
        };
        Err(FormulaError::new(part.span.clone(), cause))
    })?;
    let (mut used, mut planes) = (Vec::new(), Vec::new());
    for id in graph.reachable(&[root], |_| true) {
        if let Node::Leaf(Leaf::State(column)) = *graph.node(id) {
            used.push(id);
            planes.extend_from_slice(columns[column].1);
        }
    }
    let source = |id| used.iter().position(|&leaf| leaf == id).map(|index| Source::Plane { group: 0, index });
    let mut values = vec![0.0; rows];
    Program::compile(&mut graph, &[root], rows, &source)
        .run(Inputs { scalars: &[], planes: &[&planes, &[]] }, &mut values);
    Ok(values)
}
