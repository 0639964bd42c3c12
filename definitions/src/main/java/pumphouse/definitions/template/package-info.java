/**
 * Evaluates CloudFormation's functions and the Serverless Framework's variables, one value at a time and only when it is
 * asked for. Start with {@link pumphouse.definitions.template.Template}.
 */
package pumphouse.definitions.template;
