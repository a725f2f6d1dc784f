"""What deal-health keeps on the board (see ledger/board/), and the questions that pages ask of it."""
