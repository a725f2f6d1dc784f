"""The solution architect: decisions on record, and the order in which they are reviewed."""
