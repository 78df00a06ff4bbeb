/** Shows a run and the status of a plan: the preview, progress, and how it ended. */
package kafkarf.cli.view.run;
