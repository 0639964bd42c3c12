/** The part of schema discovery that is the same for every format: types from values, and distinct names. */
package pumphouse.formats.survey;
