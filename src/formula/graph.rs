//! All of a model's formulas as one graph, in which equal subexpressions are one node.

use std::ops::BitOr;

use indexmap::IndexMap;

use super::{Expr, FormulaError, Function, Kind, Operator, Unary};

/// A node of a [`Graph`]. Its operands have smaller ids, so sorting ids orders the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Leaf {
    Time,
    Parameter(usize),
    /// A field of the state.
    State(usize),
    /// A field of the state that is the same in every cell.
    UniformState(usize),
    Coordinate(usize),
    /// 1 in the cells along a wall, else 0.
    Wall {
        axis: usize,
        far: bool,
    },
    /// A standard normal number in each cell; each use in a formula has its own index.
    Noise(usize),
    /// One uniform number in (0, 1).
    Random(usize),
    /// Which side of a guard the solver is on. It is constant during a step.
    Side(usize),
    /// 1 once a clock has struck, −1 before.
    Struck(usize),
    /// A weight of the sum that a stepper makes of the rate, and a field of another vector in that sum.
    Weight(usize),
    Other {
        vector: usize,
        field: usize,
    },
}

/// A linear operation on a whole field. At walls, derivatives see a mirrored ghost cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spatial {
    /// Derivatives of these orders along x and y, times a power of the Laplacian.
    Derivative {
        orders: [u8; 2],
        laplacian: i8,
    },
    Mean,
    /// Keeps the lower two thirds of the wavenumbers.
    Dealias,
    /// (−Δ + τ²)^(−γ/2) on the unit domain, without the mean. Holds the bits of τ and γ.
    Smooth([u64; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Infix(Operator),
    Min,
    Max,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// The bits of a number.
    Constant(u64),
    Leaf(Leaf),
    Unary(Unary, Id),
    Binary(Binary, [Id; 2]),
    Spatial(Spatial, Id),
    Network {
        index: usize,
        output: usize,
        inputs: Vec<Id>,
    },
}

impl Node {
    pub fn operands(&self) -> &[Id] {
        match self {
            Self::Constant(_) | Self::Leaf(_) => &[],
            Self::Unary(_, operand) | Self::Spatial(_, operand) => std::slice::from_ref(operand),
            Self::Binary(_, operands) => operands,
            Self::Network { inputs, .. } => inputs,
        }
    }

    /// Whether it is arithmetic within one cell.
    pub fn is_pointwise(&self) -> bool {
        matches!(self, Self::Unary(..) | Self::Binary(..))
    }
}

/// The kinds of thing that a node's value can change with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Depends(u16);

impl Depends {
    pub const TIME: Self = Self(1);
    pub const PARAMETER: Self = Self(2);
    pub const STATE: Self = Self(4);
    /// It can differ from cell to cell.
    pub const PLACE: Self = Self(8);
    pub const WALL: Self = Self(16);
    pub const CHANCE: Self = Self(32);
    pub const REGIME: Self = Self(64);
    pub const SPATIAL: Self = Self(128);
    pub const NETWORK: Self = Self(256);

    pub fn on(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }

    pub fn only_on(self, allowed: Self) -> bool {
        self.0 & !allowed.0 == 0
    }
}

impl BitOr for Depends {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    nodes: IndexMap<Node, Depends>,
}

macro_rules! infix {
    ($($name:ident $operator:ident),*) => {$(
        pub fn $name(&mut self, a: Id, b: Id) -> Id {
            self.binary(Binary::Infix(Operator::$operator), a, b)
        }
    )*};
}

impl Graph {
    infix!(add Add, subtract Subtract, multiply Multiply, divide Divide, power Power);

    pub fn node(&self, id: Id) -> &Node {
        self.nodes.get_index(id.0).expect("ids come from this graph").0
    }

    pub fn depends(&self, id: Id) -> Depends {
        self.nodes[id.0]
    }

    pub fn value(&self, id: Id) -> Option<f64> {
        match self.node(id) {
            Node::Constant(bits) => Some(f64::from_bits(*bits)),
            _ => None,
        }
    }

    pub fn constant(&mut self, value: f64) -> Id {
        self.insert(Node::Constant(value.to_bits()))
    }

    pub fn leaf(&mut self, leaf: Leaf) -> Id {
        self.insert(Node::Leaf(leaf))
    }

    pub fn negate(&mut self, a: Id) -> Id {
        self.unary(Unary::Negate, a)
    }

    pub fn scale(&mut self, factor: f64, a: Id) -> Id {
        let factor = self.constant(factor);
        self.multiply(factor, a)
    }

    /// Σ aᵢ·bᵢ.
    pub fn dot(&mut self, a: &[Id], b: &[Id]) -> Id {
        a.iter().zip(b).fold(self.constant(0.0), |sum, (&a, &b)| {
            let product = self.multiply(a, b);
            self.add(sum, product)
        })
    }

    pub fn unary(&mut self, operation: Unary, a: Id) -> Id {
        match (operation, self.node(a)) {
            (_, &Node::Constant(bits)) => self.constant(operation.apply(f64::from_bits(bits))),
            (Unary::Negate, &Node::Unary(Unary::Negate, inner)) => inner,
            _ => self.insert(Node::Unary(operation, a)),
        }
    }

    pub fn binary(&mut self, operation: Binary, a: Id, b: Id) -> Id {
        use Binary::Infix;
        use Operator::{Add, Divide, Multiply, Power, Subtract};
        match (operation, self.value(a), self.value(b)) {
            (_, Some(a), Some(b)) => self.constant(operation.apply(a, b)),
            (Infix(Add), Some(0.0), _) | (Infix(Multiply), Some(1.0), _) | (Infix(Multiply), _, Some(0.0)) => b,
            (Infix(Add | Subtract), _, Some(0.0))
            | (Infix(Multiply | Divide | Power), _, Some(1.0))
            | (Infix(Multiply | Divide), Some(0.0), _) => a,
            (Infix(Subtract), Some(0.0), _) | (Infix(Multiply), Some(-1.0), _) => self.negate(b),
            (Infix(Subtract), ..) if a == b => self.constant(0.0),
            (Infix(Power), _, Some(exponent)) if (2.0 * exponent).fract() == 0.0 && exponent.abs() <= 16.0 => {
                self.small_power(a, exponent)
            }
            (Infix(Add | Multiply), ..) => self.insert(Node::Binary(operation, [a.min(b), a.max(b)])),
            _ => self.insert(Node::Binary(operation, [a, b])),
        }
    }

    /// Whole and half powers as products, which are many times faster than `powf`.
    fn small_power(&mut self, base: Id, exponent: f64) -> Id {
        let one = self.constant(1.0);
        if exponent == 0.0 {
            one
        } else if exponent < 0.0 {
            let inverse = self.small_power(base, -exponent);
            self.divide(one, inverse)
        } else if exponent % 2.0 == 0.0 {
            let half = self.small_power(base, exponent / 2.0);
            self.multiply(half, half)
        } else {
            let (factor, used) =
                if exponent.fract() == 0.0 { (base, 1.0) } else { (self.unary(Unary::Sqrt, base), 0.5) };
            let rest = self.small_power(base, exponent - used);
            self.multiply(rest, factor)
        }
    }

    pub fn spatial(&mut self, operation: Spatial, a: Id) -> Id {
        match operation {
            _ if self.depends(a).on(Depends::PLACE) => self.insert(Node::Spatial(operation, a)),
            Spatial::Mean | Spatial::Dealias => a,
            Spatial::Derivative { laplacian: ..0, .. } => self.insert(Node::Spatial(operation, a)),
            _ => self.constant(0.0),
        }
    }

    pub fn network(&mut self, index: usize, output: usize, inputs: Vec<Id>) -> Id {
        self.insert(Node::Network { index, output, inputs })
    }

    fn insert(&mut self, node: Node) -> Id {
        let own = match node {
            Node::Leaf(Leaf::Time | Leaf::Weight(_)) => Depends::TIME,
            Node::Leaf(Leaf::Parameter(_)) => Depends::PARAMETER,
            Node::Leaf(Leaf::State(_) | Leaf::Other { .. }) => Depends::STATE | Depends::PLACE,
            Node::Leaf(Leaf::UniformState(_)) => Depends::STATE,
            Node::Leaf(Leaf::Coordinate(_)) => Depends::PLACE,
            Node::Leaf(Leaf::Wall { .. }) => Depends::PLACE | Depends::WALL,
            Node::Leaf(Leaf::Noise(_)) => Depends::PLACE | Depends::CHANCE,
            Node::Leaf(Leaf::Random(_)) => Depends::CHANCE,
            Node::Leaf(Leaf::Side(_) | Leaf::Struck(_)) => Depends::REGIME,
            Node::Spatial(..) => Depends::SPATIAL | Depends::PLACE,
            Node::Network { .. } => Depends::NETWORK,
            _ => Depends(0),
        };
        let mut depends = node.operands().iter().fold(own, |all, &operand| all | self.depends(operand));
        if matches!(node, Node::Spatial(Spatial::Mean, _)) {
            depends.0 &= !Depends::PLACE.0;
        }
        Id(self.nodes.insert_full(node, depends).0)
    }

    /// The nodes that `roots` need, operands first, looking only below those that pass `enter`.
    pub fn reachable(&self, roots: &[Id], enter: impl Fn(Id) -> bool) -> Vec<Id> {
        let mut waiting: std::collections::BTreeSet<Id> = roots.iter().copied().collect();
        let mut found = Vec::new();
        while let Some(id) = waiting.pop_last() {
            found.push(id);
            if enter(id) {
                waiting.extend(self.node(id).operands());
            }
        }
        found.reverse();
        found
    }

    /// Rebuilds `roots` from the leaves up. `change` gets each node with its operands already replaced.
    pub fn rewrite(&mut self, roots: &[Id], mut change: impl FnMut(&mut Self, Id) -> Id) -> Vec<Id> {
        let mut new = IndexMap::new();
        for id in self.reachable(roots, |_| true) {
            let rebuilt = self.rebuild(id, |operand| new[&operand]);
            new.insert(id, change(self, rebuilt));
        }
        roots.iter().map(|root| new[root]).collect()
    }

    pub fn substitute(&mut self, roots: &[Id], old: Id, new: Id) -> Vec<Id> {
        self.rewrite(roots, |_, id| if id == old { new } else { id })
    }

    /// The same operation on other operands.
    pub fn rebuild(&mut self, id: Id, new: impl Fn(Id) -> Id) -> Id {
        match self.node(id).clone() {
            Node::Constant(_) | Node::Leaf(_) => id,
            Node::Unary(operation, a) => self.unary(operation, new(a)),
            Node::Binary(operation, [a, b]) => self.binary(operation, new(a), new(b)),
            Node::Spatial(operation, a) => self.spatial(operation, new(a)),
            Node::Network { index, output, inputs } => {
                self.network(index, output, inputs.into_iter().map(new).collect())
            }
        }
    }

    /// Adds a formula. `resolve` gives the meaning of names, and of calls that are not plain arithmetic.
    pub fn formula(
        &mut self,
        expr: &Expr,
        resolve: &mut impl FnMut(&mut Self, &Expr, &[Id]) -> Result<Id, FormulaError>,
    ) -> Result<Id, FormulaError> {
        let mut operands = Vec::new();
        for child in expr.children() {
            operands.push(self.formula(child, resolve)?);
        }
        Ok(match (&expr.kind, operands.as_slice()) {
            (Kind::Number(value), _) => self.constant(*value),
            (Kind::Name(name), _) if name == "pi" || name == "π" => self.constant(std::f64::consts::PI),
            (Kind::Negate(_), &[a]) => self.negate(a),
            (Kind::Binary(operator, ..), &[a, b]) => self.binary(Binary::Infix(*operator), a, b),
            (Kind::Call(Function::Min, _), &[a, b]) => self.binary(Binary::Min, a, b),
            (Kind::Call(Function::Max, _), &[a, b]) => self.binary(Binary::Max, a, b),
            (Kind::Call(function, _), &[a]) if let Some(operation) = Unary::of(*function) => self.unary(operation, a),
            _ => resolve(self, expr, &operands)?,
        })
    }
}
