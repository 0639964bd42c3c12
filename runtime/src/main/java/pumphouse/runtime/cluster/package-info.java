/** What a server in a cluster and an application's job on Flink say to one another. */
package pumphouse.runtime.cluster;
