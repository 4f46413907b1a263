package org.sparsetune.bench;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Paint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberTickUnit;
import org.jfree.chart.labels.ItemLabelAnchor;
import org.jfree.chart.labels.ItemLabelPosition;
import org.jfree.chart.labels.StandardCategoryItemLabelGenerator;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.plot.ValueMarker;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.data.Range;
import org.jfree.data.category.DefaultCategoryDataset;
import org.jfree.data.general.DatasetUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "chart", description = "Draws the README's chart from the summary of the speeds.")
final class ChartCommand implements Callable<Integer> {
  private static final Font FONT = new Font(Font.SANS_SERIF, Font.PLAIN, 20);
  private static final int WIDTH = 1400;
  private static final int ROW_HEIGHT = 62;
  private static final Color[] GAINS = {new Color(0x0072b2), new Color(0x9ccbe8)};
  private static final Color[] LOSSES = {new Color(0xd55e00), new Color(0xf2b88b)};

  @Parameters(index = "0", description = "Its first table has the job, rival, mean and worst case.")
  private Path page = Path.of("");

  @Parameters(index = "1", paramLabel = "PNG")
  private Path picture = Path.of("");

  @Override
  public Integer call() throws IOException {
    List<String> rows =
        Files.readAllLines(page).stream()
            .dropWhile(line -> !line.startsWith("|"))
            .takeWhile(line -> line.startsWith("|"))
            .skip(2)
            .toList();
    DefaultCategoryDataset ratios = new DefaultCategoryDataset();
    for (String row : rows) {
      String[] cells = row.replaceAll("\\[|\\]\\([^)]*\\)|`", "").split(" *\\| *", -1);
      String name = cells[1] + ", over " + cells[2];
      ratios.addValue(Double.parseDouble(cells[3]), "geometric mean", name);
      ratios.addValue(cells[4].isEmpty() ? null : Double.valueOf(cells[4]), "worst case", name);
    }

    JFreeChart chart = new JFreeChart(plot(ratios));
    chart.setBackgroundPaint(Color.WHITE);
    chart.getLegend().setItemFont(FONT);
    ChartUtils.saveChartAsPNG(picture.toFile(), chart, WIDTH, ROW_HEIGHT * (rows.size() + 2));
    return 0;
  }

  private static CategoryPlot plot(DefaultCategoryDataset ratios) {
    CategoryAxis jobs = new CategoryAxis();
    jobs.setTickLabelFont(FONT);
    jobs.setMaximumCategoryLabelWidthRatio(0.6f);
    jobs.setLowerMargin(0.01);
    jobs.setUpperMargin(0.01);

    Range range = DatasetUtils.findRangeBounds(ratios);
    LogAxis times = new LogAxis("the rival's time over ours; orange is a loss");
    times.setBase(2);
    times.setTickUnit(new NumberTickUnit(1));
    times.setRange(Math.min(1, range.getLowerBound()) / 1.5, range.getUpperBound() * 1.5);
    times.setNumberFormatOverride(format("0.###"));
    times.setLabelFont(FONT);
    times.setTickLabelFont(FONT);

    CategoryPlot plot = new CategoryPlot(ratios, jobs, times, bars(ratios));
    plot.setOrientation(PlotOrientation.HORIZONTAL);
    plot.addRangeMarker(new ValueMarker(1, Color.BLACK, new BasicStroke(2)));
    return plot;
  }

  @SuppressWarnings("serial") // never serialised
  private static BarRenderer bars(DefaultCategoryDataset ratios) {
    BarRenderer bars =
        new BarRenderer() {
          @Override
          public Paint getItemPaint(int series, int job) {
            return (ratios.getValue(series, job).doubleValue() < 1 ? LOSSES : GAINS)[series];
          }
        };
    bars.setBase(1);
    bars.setSeriesPaint(0, GAINS[0]);
    bars.setSeriesPaint(1, GAINS[1]);
    bars.setBarPainter(new StandardBarPainter());
    bars.setShadowVisible(false);
    bars.setItemMargin(0);
    bars.setDefaultItemLabelGenerator(
        new StandardCategoryItemLabelGenerator("{2}", format("0.0#")));
    bars.setDefaultItemLabelFont(FONT.deriveFont(17f));
    bars.setDefaultItemLabelsVisible(true);
    bars.setDefaultPositiveItemLabelPosition(
        new ItemLabelPosition(ItemLabelAnchor.OUTSIDE3, TextAnchor.CENTER_LEFT));
    bars.setDefaultNegativeItemLabelPosition(
        new ItemLabelPosition(ItemLabelAnchor.OUTSIDE9, TextAnchor.CENTER_RIGHT));
    return bars;
  }

  private static DecimalFormat format(String pattern) {
    return new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.ROOT));
  }
}
