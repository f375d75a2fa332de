import java.util.Random;
import java.util.Scanner;

public class Socks {
    public static void main(String[] args) {
        Scanner keyboard = new Scanner(System.in);
        System.out.print("Red socks, blue socks and trials, a line each: ");
        int red = keyboard.nextInt(), blue = keyboard.nextInt(), trials = keyboard.nextInt();
        Random random = new Random();
        int matches = 0;
        for (int trial = 0; trial < trials; trial++) {
            boolean firstIsRed = random.nextInt(red + blue) < red;
            boolean secondIsRed = random.nextInt(red + blue - 1) < (firstIsRed ? red - 1 : red);
            if (firstIsRed == secondIsRed) matches++;
        }
        System.out.printf("They matched with a chance of %.2f%n", (double) matches / trials);
    }
}
