import java.util.*;

public class Casino {
    static int attempt;

    public static void main(String[] args) throws Exception {
        int reserve = args.length > 0 ? Integer.parseInt(args[0]) : 50;
        SlotMachine[] machines = {new SMA(), new SMB(), new SMC()};
        while (reserve > 0 && reserve < 1000) {
            SlotMachine machine = machines[SlotMachine.random(3)];
            attempt++;
            String[] symbols = machine.spin();
            int amount = machine.payout(symbols);
            reserve += amount - 1;
            if (amount > 0) {
                System.out.printf("at #%d %s paid %d - Output: (%s) - Current player's reserve: %d%n",
                        attempt, machine.getClass().getSimpleName(), amount, String.join(", ", symbols), reserve);
            }
        }
        System.out.println("Total tokens used: " + attempt);
    }
} // Casino

abstract class SlotMachine {
    static final Random RANDOM = new Random();
    final int reels;
    final String[] faces;

    SlotMachine(int reels, String... faces) {
        this.reels = reels;
        this.faces = faces;
    }

    static int random(int n) {
        return RANDOM.nextInt(n);
    }

    static int count(String[] symbols, String symbol) {
        return Collections.frequency(Arrays.asList(symbols), symbol);
    }

    String[] spin() {
        String[] symbols = new String[reels];
        for (int i = 0; i < reels; i++) symbols[i] = faces[random(faces.length)];
        return symbols;
    }

    abstract int payout(String[] symbols);
}

class SMA extends SlotMachine {
    SMA() {
        super(4, "SUN", "MOON");
    }

    int payout(String[] symbols) {
        int suns = count(symbols, "SUN");
        return suns == 1 ? 2 : suns == 4 ? 100 : 0;
    }
}

class SMB extends SlotMachine {
    SMB() {
        super(3, "ORANGE", "CHERRY", "WATERMELON", "QUESTION_MARK");
    }

    int payout(String[] symbols) {
        int kinds = new HashSet<>(Arrays.asList(symbols)).size();
        if (kinds == 1) return 500;
        if (count(symbols, "QUESTION_MARK") == 1) return 10;
        return kinds == 3 ? 100 : 0;
    }
}

class SMC extends SlotMachine {
    SMC() {
        super(4, "0", "1", "2", "3", "4", "5", "6", "7", "8", "9");
    }

    int payout(String[] symbols) {
        int alike = 0;
        for (String digit : symbols) alike = Math.max(alike, count(symbols, digit));
        return new int[] {0, 0, 10, 100, 1000}[alike];
    }
}
