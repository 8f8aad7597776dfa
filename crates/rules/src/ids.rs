//! Typed indices into the tables of [`Rules`](crate::Rules).

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident($repr:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub struct $name(pub $repr);

        impl $name {
            /// The checker's limits keep every index within the type.
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(index as $repr)
            }

            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A seat, in playing order.
    PlayerId(u8);
    /// A kind of piece.
    KindId(u8);
    /// A place on or off the board.
    PlaceId(u16);
    /// One direction, the same for all players.
    DirectionId(u8);
    /// A `move` declaration.
    MoveId(u8);
    /// A declaration that is in force.
    EntryId(u16);
    /// Any declaration, in force or not.
    DeclarationId(u32);
    /// One stored value of a counter, or of a mark. Counters and marks are numbered apart.
    Slot(u16);
    /// The variable of a loop, which never lives across a decision. It holds a number or a set.
    LocalId(u32);
    /// A step at which play waits for a decision or a throw. With the counters, it says how far a turn has got.
    StepId(u16);
}
