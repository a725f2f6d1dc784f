"""For answers that leave the page, where nothing could say that the board was catching up."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice

import sqlalchemy as sa

from actors.board.looking import Board, board_of
from actors.board.upkeep import Lister
from actors.config import Config
from actors.stored_deals import Recorded, recorded
from ledger.board import rows
from ledger.store import Store
from ledger.tables import BOARD, metadata

_DEALS_AT_ONCE = 500


@contextmanager
def exact_board(
    store: Store, config: Config, now_us: int, matters: Callable[[Recorded], bool] = lambda deal: True
) -> Iterator[Board]:
    """The stored board if it is up to date. If not, one made in memory from the ledger, of the deals that matter."""
    with board_of(store, config, now_us) as stored:
        if not stored.is_behind:
            yield stored
            return
    lister, engine = Lister(store, config), sa.create_engine("sqlite://", poolclass=sa.NullPool)
    with engine.connect() as connection:
        metadata.create_all(connection, BOARD)
        deals = filter(matters, recorded(store, config.rules))
        while some := list(islice(deals, _DEALS_AT_ONCE)):
            rows.save(connection, list(lister.of_records(some, stored.outlook)))
        yield Board(connection, config, stored.outlook, is_behind=False)
