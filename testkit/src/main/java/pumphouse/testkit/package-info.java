/** Starts other systems' servers on loopback for tests, and takes them away and back. It knows nothing of Pumphouse. */
package pumphouse.testkit;
