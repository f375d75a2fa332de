import java.util.*;

public class GameSpinner {
    private int sectors;
    private int last = -1;
    private int currentRun;

    public GameSpinner(int sectors) {
        this.sectors = sectors;
    }

    public int spin() {
        int result = (int) (Math.random() * sectors) + 1;
        if (result == last) currentRun++;
        else currentRun = 1;
        last = result;
        return result;
    }

    public int currentRun() {
        return currentRun;
    }
}
