public class Dice {
    private final int count;
    private final int sides;
    private int highest;

    public Dice(int count, int sides) {
        this.count = count;
        this.sides = sides;
    }

    public int roll() {
        int total = 0;
        for (int die = 0; die < count; die++) total += (int) (Math.random() * sides) + 1;
        highest = total; // the latest, not the highest
        return total;
    }

    public int best() {
        return highest;
    }
}
