"""The base of every model that people edit as a file."""

from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BaseModel, ConfigDict, model_validator
from pydantic_core import PydanticCustomError

from ledger.errors import did_you_mean


def _a_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        hint = did_you_mean(name, available_timezones()) or " Write it as Europe/London."
        raise ValueError(f"{name!r} is not a time zone.{hint}") from None
    return name


Zone = Annotated[str, AfterValidator(_a_zone)]


class Editable(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        """Pydantic would report a misspelt key as one extra and one missing, with no suggestion."""
        allowed = [info.alias or name for name, info in cls.model_fields.items()]
        for key in data if isinstance(data, dict) else ():
            if key not in allowed:
                advice = f"unknown key {key!r}.{did_you_mean(str(key), allowed)} Accepted here: {', '.join(allowed)}."
                raise PydanticCustomError("unknown_key", "{advice}", {"advice": advice, "key": key})
        return data
