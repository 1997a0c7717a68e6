"""The settings that say how outside data is spelled; the pod and `tgu plan` share them."""

from zoneinfo import ZoneInfo

from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

from tgu_bridge.wire.passes import PassFields

_USUAL = PassFields()


class WireSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TGU_", env_ignore_empty=True)

    wire_timezone: ZoneInfo = Field(ZoneInfo("UTC"), description="The zone of times that are written without one.")
    ballistics_station_field: str = Field(_USUAL.station, description="The field of a pass that names its station.")
    ballistics_start_field: str = Field(_USUAL.start, description="The field of a pass that holds its start.")
    ballistics_end_field: str = Field(_USUAL.end, description="The field of a pass that holds its end.")

    @property
    def pass_fields(self) -> PassFields:
        return PassFields(self.ballistics_station_field, self.ballistics_start_field, self.ballistics_end_field)
