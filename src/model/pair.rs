//! A value for the good build and a value for the bad build.

use schemars::JsonSchema;
use serde::Serialize;

/// One value for each of the two builds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, JsonSchema)]
pub struct Pair<T> {
    /// The value for the known-good build.
    pub good: T,
    /// The value for the build under investigation.
    pub bad: T,
}

/// Identifies one of the two builds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The known-good build.
    Good,
    /// The build under investigation.
    Bad,
}

impl Side {
    /// Returns the opposite side.
    pub(crate) fn other(self) -> Side {
        match self {
            Side::Good => Side::Bad,
            Side::Bad => Side::Good,
        }
    }
}

impl<T> Pair<T> {
    /// Creates a pair. The argument order is that of the command line.
    pub fn new(good: T, bad: T) -> Self {
        Pair { good, bad }
    }

    /// Creates a pair that has `value` on `side`, and `other_value` on the other side.
    pub(crate) fn from_side(side: Side, value: T, other_value: T) -> Self {
        match side {
            Side::Good => Pair::new(value, other_value),
            Side::Bad => Pair::new(other_value, value),
        }
    }

    pub(crate) fn side_mut(&mut self, side: Side) -> &mut T {
        match side {
            Side::Good => &mut self.good,
            Side::Bad => &mut self.bad,
        }
    }

    /// Borrows both values.
    pub fn as_ref(&self) -> Pair<&T> {
        Pair::new(&self.good, &self.bad)
    }

    /// Converts both values, the good one first.
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Pair<U> {
        Pair::new(convert(self.good), convert(self.bad))
    }

    /// Returns the value for `side`.
    pub fn side(&self, side: Side) -> &T {
        match side {
            Side::Good => &self.good,
            Side::Bad => &self.bad,
        }
    }

    /// Returns `[good, bad]`.
    pub fn into_array(self) -> [T; 2] {
        [self.good, self.bad]
    }
}

impl<T> Pair<Option<T>> {
    /// Returns both values if both are `Some`.
    pub(crate) fn transpose(self) -> Option<Pair<T>> {
        Some(Pair::new(self.good?, self.bad?))
    }
}
