package org.sparsetune.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.sparsetune.internal.format.survey.BottleneckClass;
import org.sparsetune.internal.format.survey.MatrixFeature;
import org.sparsetune.internal.tune.Tree;
import org.tribuo.MutableDataset;
import org.tribuo.classification.Label;
import org.tribuo.classification.LabelFactory;
import org.tribuo.classification.dtree.CARTClassificationTrainer;
import org.tribuo.classification.dtree.impurity.GiniIndex;
import org.tribuo.common.tree.LeafNode;
import org.tribuo.common.tree.Node;
import org.tribuo.common.tree.SplitNode;
import org.tribuo.common.tree.TreeModel;
import org.tribuo.impl.ArrayExample;
import org.tribuo.provenance.SimpleDataSourceProvenance;

/** Trains a CART tree with Tribuo, and turns it into the rules that core evaluates. */
final class TreeLearner implements Learner {
  private static final int DEPTH = 5;
  private static final float LEAST_NODE = 12;
  private static final float LEAST_IMPURITY_DECREASE = 0.005f;
  private static final Logger TRIBUO_LOG = Logger.getLogger("org.tribuo");

  static {
    TRIBUO_LOG.setLevel(Level.WARNING);
  }

  @Override
  public Function<Observation, BottleneckClass> fit(
      List<Observation> training, List<MatrixFeature> inputs) {
    Tree tree = new Tree(rules(training, inputs));
    return observation -> tree.classify(observation).bottleneck();
  }

  static List<Tree.Rule> rules(List<Observation> training, List<MatrixFeature> inputs) {
    LabelFactory labels = new LabelFactory();
    MutableDataset<Label> data =
        new MutableDataset<>(new SimpleDataSourceProvenance("", labels), labels);
    String[] names = inputs.stream().map(MatrixFeature::name).toArray(String[]::new);
    for (Observation observation : training) {
      double[] values = inputs.stream().mapToDouble(observation::get).toArray();
      data.add(new ArrayExample<>(new Label(observation.label().name()), names, values));
    }
    TreeModel<Label> tree =
        new CARTClassificationTrainer(
                DEPTH, LEAST_NODE, LEAST_IMPURITY_DECREASE, 1, new GiniIndex(), 1)
            .train(data);
    return leaves(tree, tree.getRoot(), List.of());
  }

  private static List<Tree.Rule> leaves(
      TreeModel<Label> tree, Node<Label> node, List<Tree.Condition> path) {
    if (!(node instanceof SplitNode<Label> split)) {
      return List.of(
          new Tree.Rule(
              BottleneckClass.valueOf(((LeafNode<Label>) node).getOutput().getLabel()), path));
    }
    MatrixFeature input =
        MatrixFeature.valueOf(tree.getFeatureIDMap().get(split.getFeatureID()).getName());
    double threshold = new BigDecimal(split.splitValue(), new MathContext(4)).doubleValue();
    List<Tree.Rule> rules = new ArrayList<>();
    for (boolean above : new boolean[] {true, false}) {
      List<Tree.Condition> longer = new ArrayList<>(path);
      longer.removeIf(looser -> looser.feature() == input && looser.above() == above);
      longer.add(new Tree.Condition(input, above, threshold));
      rules.addAll(
          leaves(tree, above ? split.getGreaterThan() : split.getLessThanOrEqual(), longer));
    }
    BottleneckClass first = rules.getFirst().bottleneck();
    return rules.stream().allMatch(rule -> rule.bottleneck() == first)
        ? List.of(new Tree.Rule(first, path))
        : rules;
  }
}
