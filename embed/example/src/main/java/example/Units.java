package example;

import pumphouse.sql.FunctionLibrary;

/** Gives SQL the function {@code MILES_TO_KILOMETRES}. */
public final class Units implements FunctionLibrary {
    public double milesToKilometres(double miles) {
        return miles * 1.609344;
    }
}
