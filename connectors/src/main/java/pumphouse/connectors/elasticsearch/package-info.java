/**
 * The sink {@code elasticsearch}. It calls the REST API that Elasticsearch and OpenSearch share, since the client of the
 * one refuses to talk to the other.
 */
package pumphouse.connectors.elasticsearch;
