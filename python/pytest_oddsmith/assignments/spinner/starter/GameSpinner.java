/** A game spinner. README.md says what it must do; run `pytest` to grade it. */
public class GameSpinner {
    /** Makes a spinner whose sectors are numbered from 1 to `sectors`. */
    public GameSpinner(int sectors) {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Spins, and returns the sector's number. */
    public int spin() {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Returns how many spins in a row gave the latest result, or 0 before any spin. */
    public int currentRun() {
        throw new UnsupportedOperationException("not written yet");
    }
}
