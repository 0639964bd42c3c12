/** An application as it lies on disk, before it is compiled. Start with {@link pumphouse.runtime.application.Application}. */
package pumphouse.runtime.application;
