//! Thinking is limited by work and never by time, so that a seed repeats a game.

pub(crate) struct Budget {
    left: u64,
}

impl Budget {
    pub fn new(nodes: u64) -> Self {
        Self { left: nodes }
    }

    pub fn spend(&mut self, nodes: u64) {
        self.left = self.left.saturating_sub(nodes);
    }

    pub fn is_spent(&self) -> bool {
        self.left == 0
    }
}
