public class Dice {
    private final int count;
    private final int sides;
    private int highest;

    public Dice(int count, int sides) {
        if (count < 1) throw new IllegalArgumentException("a cup needs a die");
        this.count = count;
        this.sides = sides;
    }

    public int roll() {
        int total = 0;
        for (int die = 0; die < count; die++) total += (int) (Math.random() * sides) + 1;
        highest = Math.max(highest, total);
        return total;
    }

    public int best() {
        return highest;
    }
}
