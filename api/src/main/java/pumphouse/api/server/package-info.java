/**
 * The server: one HTTP port in front of a log and its applications.
 *
 * <p>Start with {@link Server}. Every request passes the {@link Gate} first, and then goes to the AWS endpoint or to a REST
 * route. This package decides who may ask and how much they may send; it knows nothing of what they ask for.
 */
package pumphouse.api.server;
