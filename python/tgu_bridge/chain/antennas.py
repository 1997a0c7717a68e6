"""How many antennas of each station are held at each moment."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from tgu_bridge.chain.model import Contact, Network, Plan, Station
from tgu_bridge.chain.moments import MICROSECOND, to_moment
from tgu_bridge.chain.timeline import Upload


def to_upload(contact: Contact) -> Upload:
    return Upload(contact.station, to_moment(contact.start), to_moment(contact.end))


def upload_of(plan: Plan) -> Upload | None:
    if plan.contact_start is None or plan.contact_end is None:
        return None
    return Upload(plan.kpp_id, to_moment(plan.contact_start), to_moment(plan.contact_end))


class Occupancy:
    """One station's contacts as a step function: `held[i]` antennas are held from `moments[i]` to the next moment."""

    def __init__(self, station: Station) -> None:
        self.antennas = station.antennas
        self.turnaround = station.turnaround // MICROSECOND
        self.moments = [-(2**62)]
        self.held = [0]

    def peak(self, start: int, end: int) -> int:
        """The most antennas held at once during a contact and its turnaround."""
        first = bisect_right(self.moments, start) - 1
        return max(self.held[first : bisect_left(self.moments, end + self.turnaround, first + 1)])

    def add(self, start: int, end: int, count: int) -> None:
        for index in range(self._split(start), self._split(end + self.turnaround)):
            self.held[index] += count

    def _split(self, moment: int) -> int:
        index = bisect_left(self.moments, moment)
        if index == len(self.moments) or self.moments[index] != moment:
            self.moments.insert(index, moment)
            self.held.insert(index, self.held[index - 1])
        return index


class Antennas:
    """The described stations, with the network's contacts booked. Any other station is always free."""

    def __init__(self, network: Network) -> None:
        self.stations = network.stations
        self.occupancy = {name: Occupancy(station) for name, station in network.stations.items()}
        self.book(sorted(map(to_upload, network.contacts)))

    def is_free(self, upload: Upload) -> bool:
        occupancy = self.occupancy.get(upload.station)
        return occupancy is None or occupancy.peak(upload.start, upload.end) < occupancy.antennas

    def book(self, uploads: Iterable[Upload], count: int = 1) -> None:
        for station, start, end in uploads:
            if station in self.occupancy:
                self.occupancy[station].add(start, end, count)

    def release(self, uploads: Iterable[Upload]) -> None:
        self.book(uploads, -1)

    def first_refused(self, uploads: list[Upload]) -> Upload | None:
        """As `try_book`, but it leaves nothing booked."""
        if (refused := self.try_book(uploads)) is None:
            self.release(uploads)
        return refused

    def book_free(self, uploads: Iterable[Upload]) -> list[Upload]:
        """Books those that find an antenna, and returns them."""
        return [upload for upload in uploads if self.try_book([upload]) is None]

    def try_book(self, uploads: list[Upload]) -> Upload | None:
        """Books all of them, or else none and returns the first that finds no antenna."""
        for index, upload in enumerate(uploads):
            if not self.is_free(upload):
                self.release(uploads[:index])
                return upload
            self.book([upload])
        return None
