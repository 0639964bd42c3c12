/** Alerts: a state for each key, and a row each time that it changes. */
package pumphouse.engine.alert;
