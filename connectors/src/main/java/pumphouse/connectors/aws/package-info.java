/** What the connectors to AWS share: their options, and how a client is made from them. */
package pumphouse.connectors.aws;
