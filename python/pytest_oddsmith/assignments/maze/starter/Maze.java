/** A maze of elves, monsters and wizards. README.md has the rules; run `pytest` to grade it. */
public class Maze {
    public static void main(String[] args) {
        // Try your classes here. This method is not graded.
    }
}

/** Give each kind of room below its own `maxMoney` and `equals(Object other)`. */
abstract class Room {
    /** Returns the largest fortune that she can end with, entering with this one. */
    int maxMoney(int fortune) {
        throw new UnsupportedOperationException("not written yet");
    }
}

class ElfRoom extends Room {
    final int gift;
    final Room left;
    final Room right;

    ElfRoom(int gift, Room left, Room right) {
        this.gift = gift;
        this.left = left;
        this.right = right;
    }
}

class MonsterRoom extends Room {
    final int plunder;
    final Room left;
    final Room right;

    MonsterRoom(int plunder, Room left, Room right) {
        this.plunder = plunder;
        this.left = left;
        this.right = right;
    }
}

class WizardRoom extends Room {
    final int times;
    final int plus;

    WizardRoom(int times, int plus) {
        this.times = times;
        this.plus = plus;
    }
}

class Girl {
    final int fortune;
    final Room room;
    final boolean rewarded;

    Girl(int fortune, Room room) {
        this(fortune, room, false);
    }

    Girl(int fortune, Room room, boolean rewarded) {
        this.fortune = fortune;
        this.room = room;
        this.rewarded = rewarded;
    }

    boolean gameOver() {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Returns the girl after this move, leaving this one as she is. */
    Girl nextMove(String door) {
        throw new UnsupportedOperationException("not written yet");
    }
}

class World {
    final Girl girl;

    World(Girl girl) {
        this.girl = girl;
    }

    /** Returns the world after this move, leaving this one as it is. */
    World move(String door) {
        throw new UnsupportedOperationException("not written yet");
    }

    /** The arrow keys arrive as "left" and "right". */
    World onKeyEvent(String key) {
        throw new UnsupportedOperationException("not written yet");
    }
}
