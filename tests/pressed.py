"""Plays a widget with the messages that a browser sends, and reads its pictures."""

from xml.etree import ElementTree

from oddsmith import SlotMachine


def paid_by(payout, **settings):
    """A machine of one symbol, whose `payout` is this function."""

    class Machine(SlotMachine):
        reels = (("x",),)

        def payout(self, symbols):
            return self.function(symbols)

    machine = Machine(**settings)
    machine.function = payout
    return machine


def press(toy, *actions):
    for action in actions:
        toy._receive(toy, action, [])
    return toy._scene["frames"][-1]["status"]


def recorded(toy):
    """What the last press added to the list under the picture."""
    return [line.strip() for frame in toy._scene["frames"] for line in frame["record"]]


def pictures(toy):
    return [ElementTree.fromstring(frame["svg"]) for frame in toy._scene["frames"]]


def window(picture, rows=1):
    reels = picture.findall(".//*[@data-travel]")
    return tuple(tuple(list(cell.itertext())[-1] for cell in reel[:rows]) for reel in reels)


def texts(picture, when="after"):
    """Its words "before" the reels stop, or "after"."""
    if picture.get("class") == {"before": "after", "after": "before"}[when]:
        return []
    own = [picture.text or ""] if picture.tag.endswith("text") else []
    return own + [words for part in picture for words in texts(part, when)]


def meters(picture, name, when="after"):
    """What each meter of this name reads."""
    words = texts(picture, when)
    return [words[place + 1] for place, word in enumerate(words) if word == name]
