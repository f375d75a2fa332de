/** A casino with three slot machines. README.md has the rules; run `pytest` to grade it. */
public class Casino {
    public static void main(String[] args) {
        visit(args.length > 0 ? Integer.parseInt(args[0]) : 50);
    }

    /** Plays from this many tokens, printing each win and then the total used. */
    static void visit(int tokens) {
        throw new UnsupportedOperationException("not written yet");
    }
}

/** What all the machines share. Give it the variables that they need. */
class SlotMachine {
    /** Returns a symbol for each reel. */
    String[] spin() {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Returns the tokens that these symbols pay. */
    int payout(String[] symbols) {
        throw new UnsupportedOperationException("not written yet");
    }
}

// Write the subclasses SMA, SMB and SMC here, or in files of their own.
