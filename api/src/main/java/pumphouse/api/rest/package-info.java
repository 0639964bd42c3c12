/**
 * The REST API: streams, applications, backup, health and metrics.
 *
 * <p>{@link RestApi} lists the routes. A route's handler is called on an event loop, for a request that has been
 * authorized and read, and does whatever blocks on a worker. Whatever it throws becomes JSON by {@link RestException#of}.
 */
package pumphouse.api.rest;
